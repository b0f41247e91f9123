package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Evolution;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.TableWrite;
import dev.tarn.formats.values.RowCheck;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expressions;

/** Files on their way into one snapshot. */
final class IcebergWrite implements TableWrite {
  private static final int MAX_ATTEMPTS = 30;
  private static final long MAX_PAUSE_MILLIS = 1000;
  private static final long NO_SNAPSHOT = -1;

  private final TableMetadata first;
  private final Storage storage;
  private final Removal removal;
  private final Evolution evolution;
  private final Schema schema;
  private final List<Column> columns;
  private final AddedFiles files;
  private LoadedTable loaded;

  IcebergWrite(
      LoadedTable loaded,
      Storage storage,
      TableInfo expected,
      Removal removal,
      Evolution evolution) {
    this.loaded = loaded;
    this.first = loaded.current();
    this.storage = storage;
    this.removal = removal;
    this.evolution = evolution;
    if (!Location.parseLiteral(first.location()).toString().equals(expected.location())) {
      throw new ConflictException("it was replaced or moved since it was loaded; load it again");
    }
    requireColumns(expected.columns());
    loaded.evolve(evolution);
    this.schema = loaded.current().schema();
    this.columns = columnsOf(loaded.current());
    RowCheck.requireRepresentable(columns);
    this.files = new AddedFiles(loaded.table(), loaded.current());
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public Optional<FileSink> files() {
    return Optional.of(files);
  }

  @Override
  public Optional<String> rowIds() {
    return first.formatVersion() < 3
        ? Optional.empty()
        : Optional.of("row lineage, as every table of format version 3 does");
  }

  @Override
  public long commit(CommitLabel label) throws IOException {
    for (int attempt = 1; ; attempt++) {
      reload();
      if (files.files().isEmpty() && removal.isEmpty() && evolution.isEmpty()) {
        return currentSnapshot();
      }
      SnapshotUpdate<?> update = update();
      label.properties().forEach(update::set);
      try {
        update.commit();
        return currentSnapshot();
      } catch (ConflictException e) {
        pauseAfter(attempt, e);
      }
    }
  }

  @Override
  public boolean mayHaveLanded() {
    return loaded.mayHaveLanded();
  }

  private SnapshotUpdate<?> update() throws IOException {
    List<DataFile> removed = removal instanceof Removal.Files some ? unchanged(some) : List.of();
    loaded.evolve(evolution);
    // Meanwhile the ids of the new columns may have gone to others, which are dropped by now.
    if (!schema.idToName().equals(loaded.current().schema().idToName())) {
      throw columnsChanged();
    }
    if (removal.isEmpty()) {
      AppendFiles append = loaded.table().newAppend();
      files.files().forEach(append::appendFile);
      return append;
    }
    OverwriteFiles overwrite = loaded.table().newOverwrite();
    files.files().forEach(overwrite::addFile);
    removed.forEach(overwrite::deleteFile);
    return removal.equals(Removal.EVERYTHING)
        ? overwrite.overwriteByRowFilter(Expressions.alwaysTrue())
        : overwrite;
  }

  /** The files to take out, if all that the change rests on is as it was. */
  private List<DataFile> unchanged(Removal.Files some) throws IOException {
    IcebergVersion latest = new IcebergVersion(loaded.table(), storage, null);
    some.requireUnchangedIn(latest);
    Set<Location> removed = some.locations();
    return latest.tasks(Filter.ALL).stream()
        .map(FileScanTask::file)
        .filter(file -> removed.contains(Location.parseLiteral(file.location())))
        .toList();
  }

  /** A new partition spec is no obstacle, since each file names its own. */
  private void reload() {
    loaded = loaded.again();
    TableMetadata latest = loaded.current();
    if (!Objects.equals(first.uuid(), latest.uuid())) {
      throw new ConflictException("it was replaced during the write; load it again");
    }
    requireColumns(columnsOf(first));
    if (removal instanceof Removal.Files && first.formatVersion() != latest.formatVersion()) {
      throw new ConflictException("its format version changed during the write; try again");
    }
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

  /** Waits at random, so that writers don't keep meeting, or gives up after too many tries. */
  static void pauseAfter(int attempt, ConflictException lost) throws InterruptedIOException {
    if (attempt == MAX_ATTEMPTS) {
      throw new ConflictException("other writers kept changing it; try again", lost);
    }
    try {
      Thread.sleep(
          ThreadLocalRandom.current().nextLong(Math.min(MAX_PAUSE_MILLIS, 10L << attempt)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait for other writers was interrupted");
    }
  }
}
