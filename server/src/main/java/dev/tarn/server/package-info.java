/** The server: its settings, and its start and stop. */
@NullMarked
package dev.tarn.server;

import org.jspecify.annotations.NullMarked;
