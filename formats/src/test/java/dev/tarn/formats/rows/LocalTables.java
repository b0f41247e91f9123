package dev.tarn.formats.rows;

import dev.tarn.api.spi.Commits;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.local.LocalStorage;

/** Opens tables on the local disk, with no lease. */
public final class LocalTables {
  private LocalTables() {}

  public static StoredTable open(TableInfo table, Commits commits, WriteLimits limits) {
    return Tables.open(
        new TableAccess(
            table, LocalStorage.INSTANCE, commits, () -> "ana", () -> false, false, remark -> {}),
        limits);
  }
}
