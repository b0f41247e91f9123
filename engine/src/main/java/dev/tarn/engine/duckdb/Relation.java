package dev.tarn.engine.duckdb;

import dev.tarn.api.type.Column;
import java.util.List;

/**
 * Rows that DuckDB can read.
 *
 * @param sql a query whose columns have the names that {@link Sql#column} gives
 * @param bytes about the size of the rows as Parquet
 * @param rowBytes about the size of a row in memory
 */
public record Relation(List<Column> columns, String sql, long bytes, long rowBytes) {
  /** What a value takes in memory besides its text. */
  public static final long VALUE_BYTES = 16;
}
