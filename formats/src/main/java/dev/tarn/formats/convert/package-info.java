/** Makes a Parquet table a Delta or an Iceberg table, over the files that it has. */
@NullMarked
package dev.tarn.formats.convert;

import org.jspecify.annotations.NullMarked;
