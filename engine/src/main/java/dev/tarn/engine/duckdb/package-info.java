/**
 * Moves many rows between files with an embedded DuckDB. It takes only what it is sure to move
 * exactly. For anything else it throws {@link dev.tarn.engine.duckdb.Declined}, and the caller goes
 * row by row, which also finds the line and the column of a bad value.
 */
@NullMarked
package dev.tarn.engine.duckdb;

import org.jspecify.annotations.NullMarked;
