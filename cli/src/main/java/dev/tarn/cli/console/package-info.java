/** What a command has of its process: streams, environment and working folder. */
@NullMarked
package dev.tarn.cli.console;

import org.jspecify.annotations.NullMarked;
