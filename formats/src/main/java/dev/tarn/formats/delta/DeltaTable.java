package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.FileTable;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.table.TableWrite;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Delta table. */
record DeltaTable(TableInfo table, DeltaLog log) implements FileTable {
  @Override
  public List<TableRows.Version> history() throws IOException {
    return hasLog() ? log.history() : List.of();
  }

  @Override
  public List<VersionSize> sizes() throws IOException {
    return RunningTotals.of(log.folder(), history());
  }

  @Override
  public TableVersion version(@Nullable Long number) throws IOException {
    if (hasLog()) {
      return new DeltaVersion(log, number == null ? log.latest() : log.at(number), false);
    }
    if (number != null) {
      throw new InvalidArgumentException(
          "it has no version " + number + ", as nothing has been written to it");
    }
    return TableVersion.of(table.columns(), List.of());
  }

  @Override
  public TableWrite begin(Removal removal) throws IOException {
    return DeltaWrite.begin(log, removal, hasLog(), table.definition());
  }

  /** An external table may be waiting for its log. A managed one was made with it. */
  private boolean hasLog() throws IOException {
    NewLog.requireNoFileInTheWay(log.folder());
    boolean hasLog = log.folder().holdsTable();
    if (!hasLog && table.managed()) {
      throw new StorageException(
          "its log %s is gone; restore the files or drop the table"
              .formatted(log.folder().location().display()));
    }
    return hasLog;
  }
}
