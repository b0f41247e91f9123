package dev.tarn.engine.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.LongAdder;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBScalarFunctionBuilder;

/**
 * Counts the values that a query takes note of on its way. A sequence would hold it to one thread.
 */
public final class Counter {
  private final String function;
  private final LongAdder count = new LongAdder();

  Counter(String function) {
    this.function = function;
  }

  void register(Connection connection) throws SQLException {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(function)
          .withReturnType(Boolean.class)
          .withVolatile()
          .withFunction(
              () -> {
                count.increment();
                return true;
              })
          .register(connection);
    }
  }

  /** A value that is counted each time it is worked out. */
  public String counted(String value) {
    return "CASE WHEN %s() THEN %s END".formatted(function, value);
  }

  public long total() {
    return count.sum();
  }
}
