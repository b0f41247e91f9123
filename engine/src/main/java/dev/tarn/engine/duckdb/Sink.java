package dev.tarn.engine.duckdb;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Consumer;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;

/** See {@link DuckDb#newSink}. */
record Sink(Class<?> type, Consumer<Object> values) {
  void register(String name, Connection connection) throws SQLException {
    try (DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
      builder
          .withName(name)
          .withParameter(type)
          .withReturnType(Boolean.class)
          .withVolatile()
          .withVectorizedFunction(this::take)
          .register(connection);
    }
  }

  private synchronized void take(DuckDBDataChunkReader chunk, DuckDBWritableVector results) {
    DuckDBReadableVector vector = chunk.vector(0);
    for (long row = 0; row < chunk.rowCount(); row++) {
      if (!vector.isNull(row)) {
        values.accept(value(vector, row));
      }
      results.setBoolean(row, true);
    }
  }

  private Object value(DuckDBReadableVector vector, long row) {
    if (type == Long.class) {
      return vector.getLong(row);
    }
    return type == Double.class ? vector.getDouble(row) : vector.getString(row);
  }
}
