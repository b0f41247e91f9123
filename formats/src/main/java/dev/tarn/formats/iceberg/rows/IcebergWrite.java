package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.partition.PartitionRouter;
import dev.tarn.formats.partition.WriteLimits;
import dev.tarn.formats.rows.RowCheck;
import dev.tarn.formats.rows.Write;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;

/** Rows on their way into one snapshot. */
final class IcebergWrite implements Write {
  private static final int MAX_ATTEMPTS = 30;
  private static final long MAX_PAUSE_MILLIS = 1000;
  private static final long NO_SNAPSHOT = -1;

  private final TableMetadata first;
  private final Mode mode;
  private final List<Column> columns;
  private final DataFiles files;
  private final PartitionRouter<?> router;
  private LoadedTable loaded;

  IcebergWrite(LoadedTable loaded, TableInfo expected, Mode mode, WriteLimits limits) {
    this.loaded = loaded;
    this.first = loaded.current();
    this.mode = mode;
    this.columns = columnsOf(first);
    if (!Location.parseLiteral(first.location()).toString().equals(expected.location())) {
      throw new ConflictException("it was replaced or moved since it was loaded; load it again");
    }
    requireColumns(expected.columns());
    long fileBytes =
        first.propertyAsLong(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, limits.fileBytes());
    WriteLimits chosen = new WriteLimits(fileBytes, limits.memoryBytes(), limits.openPartitions());
    RowCheck.requireRepresentable(columns);
    this.files = new DataFiles(loaded.table(), chosen);
    this.router = new PartitionRouter<>(columns, chosen, files);
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public void add(Row row) throws IOException {
    router.add(row);
  }

  @Override
  public long commit() throws IOException {
    router.finish();
    for (int attempt = 1; ; attempt++) {
      reload();
      if (files.ended().isEmpty() && mode == Mode.APPEND) {
        return currentSnapshot();
      }
      try {
        update(loaded.table()).commit();
        return currentSnapshot();
      } catch (ConflictException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw new ConflictException("other writers kept changing it; try again", e);
        }
        pause(attempt);
      }
    }
  }

  @Override
  public void close() {
    router.close();
    if (!loaded.mayHaveLanded()) {
      files.discard();
    }
  }

  private SnapshotUpdate<?> update(Table table) {
    if (mode == Mode.APPEND) {
      AppendFiles append = table.newAppend();
      files.ended().forEach(append::appendFile);
      return append;
    }
    OverwriteFiles overwrite = table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    files.ended().forEach(overwrite::addFile);
    return overwrite;
  }

  /** A new partition spec is no obstacle, since each file names its own. */
  private void reload() {
    loaded = loaded.again();
    TableMetadata latest = loaded.current();
    if (!Objects.equals(first.uuid(), latest.uuid())) {
      throw new ConflictException("it was replaced during the write; load it again");
    }
    requireColumns(columns);
    // A column that was dropped and added again has its old name, but a new id.
    if (!first.schema().idToName().equals(latest.schema().idToName())) {
      throw columnsChanged();
    }
  }

  /**
   * The text of a column is its name, type and nullability, at any depth: what a row has to fit.
   */
  private void requireColumns(List<Column> expected) {
    if (!columnsOf(loaded.current()).toString().equals(expected.toString())) {
      throw columnsChanged();
    }
  }

  private long currentSnapshot() {
    Snapshot snapshot = loaded.current().currentSnapshot();
    return snapshot == null ? NO_SNAPSHOT : snapshot.snapshotId();
  }

  private static List<Column> columnsOf(TableMetadata metadata) {
    return TypeReader.columns(metadata.schema().asStruct());
  }

  private static ConflictException columnsChanged() {
    return new ConflictException("its columns have changed since it was loaded; load it again");
  }

  /** At random, so that writers don't keep meeting. */
  private static void pause(int attempt) throws InterruptedIOException {
    try {
      Thread.sleep(
          ThreadLocalRandom.current().nextLong(Math.min(MAX_PAUSE_MILLIS, 10L << attempt)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait for other writers was interrupted");
    }
  }
}
