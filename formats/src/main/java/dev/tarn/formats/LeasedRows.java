package dev.tarn.formats;

import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.storage.AccessMode;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/** The rows of a table. Each call asks for no more access than it needs. */
record LeasedRows(Function<AccessMode, TableRows> rows) implements TableRows {
  @Override
  public RowReader read(Selection selection) {
    return rows.apply(AccessMode.READ).read(selection);
  }

  @Override
  public List<Version> history() {
    return rows.apply(AccessMode.READ).history();
  }

  @Override
  public Appended append(Iterator<Row> added) {
    return rows.apply(AccessMode.READ_WRITE).append(added);
  }

  @Override
  public Appended overwrite(Iterator<Row> added) {
    return rows.apply(AccessMode.READ_WRITE).overwrite(added);
  }
}
