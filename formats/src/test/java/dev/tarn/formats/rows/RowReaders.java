package dev.tarn.formats.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import java.util.ArrayList;
import java.util.List;

/** Readers as lists, for assertions. */
public final class RowReaders {
  private RowReaders() {}

  /** The rows that a reader has left. Closes it. */
  public static List<Row> drain(RowReader reader) {
    try (reader) {
      List<Row> rows = new ArrayList<>();
      reader.forEachRemaining(rows::add);
      return rows;
    }
  }
}
