/** Files that belong to no table: those of filesets, and those in a new table's way. */
@NullMarked
package dev.tarn.formats.storage;

import org.jspecify.annotations.NullMarked;
