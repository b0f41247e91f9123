/** How a command reaches its catalog: a server, or the local data folder. */
@NullMarked
package dev.tarn.cli.connection;

import org.jspecify.annotations.NullMarked;
