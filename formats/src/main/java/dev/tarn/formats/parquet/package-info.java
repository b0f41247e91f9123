/** Rows in Parquet files, apart from any table format. */
@NullMarked
package dev.tarn.formats.parquet;

import org.jspecify.annotations.NullMarked;
