package dev.tarn.formats.rows;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.RowSink;
import dev.tarn.formats.values.RowCheck;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** Passes a caller's rows on, if they fit their columns. */
public final class CheckedRows {
  private CheckedRows() {}

  /**
   * Gives the number of rows.
   *
   * @param attempt as for {@link Failures#of}
   */
  public static long copy(String attempt, List<Column> columns, Iterator<Row> rows, RowSink sink) {
    RowCheck check = Failures.explain(attempt, () -> new RowCheck(columns));
    long count = 0;
    // What the caller's iterator throws is the caller's own, so it runs outside the explaining.
    while (rows.hasNext()) {
      Row row = rows.next();
      count++;
      try {
        sink.add(check.conform(row));
      } catch (InvalidArgumentException e) {
        throw Failures.of(
            attempt,
            new InvalidArgumentException("in row %s, %s".formatted(count, e.getMessage()), e));
      } catch (IOException | RuntimeException e) {
        throw Failures.of(attempt, e);
      }
    }
    return count;
  }
}
