/**
 * Iceberg tables and views. The store points to a table's current metadata file, and moving that
 * pointer is the commit.
 */
@NullMarked
package dev.tarn.formats.iceberg;

import org.jspecify.annotations.NullMarked;
