/** The commands on each kind of object, and their flags. */
@NullMarked
package dev.tarn.cli.command;

import org.jspecify.annotations.NullMarked;
