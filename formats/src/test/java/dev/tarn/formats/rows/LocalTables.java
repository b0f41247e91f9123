package dev.tarn.formats.rows;

import dev.tarn.api.Name;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.storage.local.LocalStorage;
import java.util.UUID;

/** Opens tables on the local disk, with no lease. */
public final class LocalTables {
  /** For a table that no catalog holds, and whose commits need none. */
  public static final Commits NO_CATALOG =
      new Commits() {
        @Override
        public Document load(Name table) {
          throw new AssertionError("There is no catalog");
        }

        @Override
        public Document commit(Name table, String request) {
          throw new AssertionError("There is no catalog");
        }

        @Override
        public void report(Name table, UUID id) {}
      };

  private LocalTables() {}

  public static StoredTable open(TableInfo table, Commits commits, WriteLimits limits) {
    return Tables.open(
        new TableAccess(
            table, LocalStorage.INSTANCE, commits, () -> "ana", () -> false, false, remark -> {}),
        limits);
  }
}
