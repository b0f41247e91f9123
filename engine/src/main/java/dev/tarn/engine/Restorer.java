package dev.tarn.engine;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.TableRows.Restored;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.progress.Observer;
import dev.tarn.formats.rows.Tables;

/** Gives a table the rows of an earlier version. No row passes through this process. */
public record Restorer(Tarn tarn) {
  public Restored restore(TableInfo table, AsOf asOf, Observer observer) {
    return Tables.open(tarn, table, observer::remark).restore(asOf);
  }

  /**
   * The same with a server's own rights, for a caller who must be allowed to change the table.
   *
   * @param confined whether files outside the table's folder are refused
   */
  public Restored restoreOnServer(TableInfo table, AsOf asOf, boolean confined) {
    if (table.location() == null) {
      throw new UnsupportedException(
          "Table %s has no files, and so no versions to restore."
              .formatted(table.name().display()));
    }
    return Tables.onServer(tarn, table, confined).restore(asOf);
  }
}
