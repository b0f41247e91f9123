/** The local file system, and writing to it so that a crash loses nothing acknowledged. */
@NullMarked
package dev.tarn.formats.storage;

import org.jspecify.annotations.NullMarked;
