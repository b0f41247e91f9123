package dev.tarn.formats.rows;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.type.Column;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;

/** Rows on their way into one commit. Closing it without one deletes the files that it wrote. */
public interface Write extends AutoCloseable {
  /** What a commit does with the rows that the table has. */
  enum Mode {
    APPEND,
    OVERWRITE
  }

  /** What rows have to fit. */
  List<Column> columns();

  /** Takes a row that has passed a {@link RowCheck}. */
  void add(Row row) throws IOException;

  /** Makes the rows durable and visible, and returns what {@link TableRows.Appended#version} is. */
  long commit() throws IOException;

  @Override
  void close();

  /**
   * Checks, writes and commits rows.
   *
   * @param attempt as for {@link Failures#of}
   */
  static TableRows.Appended run(String attempt, Failures.Work<Write> begin, Iterator<Row> rows) {
    try (Write write = Failures.explain(attempt, begin)) {
      RowCheck check = Failures.explain(attempt, () -> new RowCheck(write.columns()));
      long count = 0;
      // What the caller's iterator throws is the caller's own, so it runs outside the explaining.
      while (rows.hasNext()) {
        Row row = rows.next();
        count++;
        try {
          write.add(check.conform(row));
        } catch (InvalidArgumentException e) {
          throw Failures.of(
              attempt,
              new InvalidArgumentException("in row %s, %s".formatted(count, e.getMessage()), e));
        } catch (IOException | RuntimeException e) {
          throw Failures.of(attempt, e);
        }
      }
      return new TableRows.Appended(count, Failures.explain(attempt, write::commit));
    }
  }
}
