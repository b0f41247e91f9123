package dev.tarn.formats.table;

import dev.tarn.api.rows.Row;
import java.io.IOException;

/**
 * Takes the changed rows of a commit, which fit their columns, in place of all rows of its files.
 */
public interface ChangeSink {
  void add(RowChange change, Row row) throws IOException;
}
