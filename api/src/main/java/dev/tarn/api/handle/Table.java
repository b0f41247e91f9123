package dev.tarn.api.handle;

import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;

/**
 * A table as it was when it was loaded, and its rows. Load it again after a change to its columns.
 */
public final class Table {
  private final Tarn tarn;
  private final TableInfo info;

  Table(Tarn tarn, TableInfo info) {
    this.tarn = tarn;
    this.info = info;
  }

  public TableInfo info() {
    return info;
  }

  /** See {@link Tarn#rows}. */
  public TableRows rows() {
    return tarn.rows(info);
  }

  /** Reads the latest version. */
  public RowReader read() {
    return rows().read();
  }

  /**
   * Appends rows in one commit. In a Paimon table with a primary key, a row replaces the one that
   * has its key.
   */
  public TableRows.Appended append(Iterable<Row> rows) {
    return rows().append(rows.iterator());
  }
}
