/** The file system of this machine. */
@NullMarked
package dev.tarn.storage.local;

import org.jspecify.annotations.NullMarked;
