package dev.tarn.engine.duckdb;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Rows that can be taken once: one by one, or perhaps by DuckDB as a whole. */
public interface RowSet extends AutoCloseable {
  List<Column> columns();

  /** Closing them closes the set. */
  RowReader rows();

  /** The number of rows copied, or empty if they are still to be taken one by one. */
  default Optional<Long> inBulk(Copy copy) {
    return Optional.empty();
  }

  @Override
  default void close() {}

  /** Has DuckDB write some rows, and gives their number. */
  interface Copy {
    long run(DuckDb database, Relation rows) throws Declined;
  }

  static RowSet of(List<Column> columns, List<Row> rows) {
    Iterator<Row> remaining = rows.iterator();
    return of(
        new RowReader() {
          @Override
          public List<Column> columns() {
            return columns;
          }

          @Override
          public boolean hasNext() {
            return remaining.hasNext();
          }

          @Override
          public Row next() {
            return remaining.next();
          }

          @Override
          public void close() {}
        });
  }

  static RowSet of(RowReader reader) {
    return new RowSet() {
      @Override
      public List<Column> columns() {
        return reader.columns();
      }

      @Override
      public RowReader rows() {
        return reader;
      }

      @Override
      public void close() {
        reader.close();
      }
    };
  }
}
