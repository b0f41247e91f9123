/**
 * Reads Arrow IPC files. Arrow's own classes parse the metadata, but not the values: its vectors
 * work only in a Java that was started with {@code --add-opens}, which a library cannot ask for.
 */
@NullMarked
package dev.tarn.formats.arrow;

import org.jspecify.annotations.NullMarked;
