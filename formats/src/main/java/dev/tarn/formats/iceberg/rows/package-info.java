/**
 * Reads and writes the rows of Iceberg tables in the caller's process. Metadata comes from the
 * catalog, and every table file goes through one {@link org.apache.iceberg.io.FileIO}.
 */
@NullMarked
package dev.tarn.formats.iceberg.rows;

import org.jspecify.annotations.NullMarked;
