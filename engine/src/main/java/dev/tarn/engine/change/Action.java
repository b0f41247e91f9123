package dev.tarn.engine.change;

import dev.tarn.engine.duckdb.Sql;

/** What a change does with a row that it has found. */
enum Action {
  INSERT,
  UPDATE,
  DELETE,
  NOTHING,
  /** Fails the statement. */
  ERROR;

  /** What stands for it in a query. */
  String sql() {
    return Sql.literal(name().charAt(0));
  }
}
