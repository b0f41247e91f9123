package dev.tarn.formats.table;

import dev.tarn.api.rows.Row;
import java.io.IOException;

/** Takes the rows of a commit, which fit their columns. */
public interface RowSink {
  void add(Row row) throws IOException;
}
