package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Restore;
import dev.tarn.formats.table.RestoredColumns;
import dev.tarn.formats.table.RowCounts;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * A new snapshot whose parent is an earlier one, and which changes nothing of it. So delete files,
 * sequence numbers and row ids all hold as they did. A child of the current snapshot that added the
 * old files again would lose them: Iceberg's expiry deletes every file that an expired ancestor
 * removed, whoever has added it since.
 */
final class IcebergRestore implements Restore {
  private final LoadedTable loaded;
  private final Storage storage;
  private final long base;
  private final long target;
  private final List<String> droppedColumns;
  private final Set<String> present = new HashSet<>();
  private RowCounts rows = RowCounts.NONE;

  IcebergRestore(LoadedTable loaded, Storage storage, TableInfo expected, AsOf asOf)
      throws IOException {
    Table table = loaded.table();
    if (!Location.parseLiteral(table.location()).toString().equals(expected.location())) {
      throw new ConflictException("it was replaced or moved since it was loaded; load it again");
    }
    this.loaded = loaded;
    this.storage = storage;
    this.target = Snapshots.find(table, asOf).snapshotId();
    IcebergVersion now = new IcebergVersion(table, storage, null);
    IcebergVersion then = new IcebergVersion(table, storage, AsOf.version(target));
    this.base = now.number();
    this.droppedColumns =
        compare(now, then)
            ? RestoredColumns.check(
                target, then.columns(), now.columns(), RestoredColumns::isPromotion)
            : List.of();
  }

  @Override
  public long target() {
    return target;
  }

  @Override
  public long base() {
    return base;
  }

  @Override
  public List<String> droppedColumns() {
    return droppedColumns;
  }

  @Override
  public long commit(String user) {
    TableMetadata before = loaded.current();
    // The transaction only makes the snapshot. Its commit would log the target as current too.
    Transaction scratch = loaded.table().newTransaction();
    scratch.manageSnapshots().setCurrentSnapshot(target).commit();
    AppendFiles nothing = scratch.newFastAppend();
    summary(user).forEach(nothing::set);
    Snapshot snapshot = nothing.apply();
    try {
      loaded.commit(
          before,
          TableMetadata.buildFrom(before)
              .setBranchSnapshot(snapshot, SnapshotRef.MAIN_BRANCH)
              .build());
      return snapshot.snapshotId();
    } catch (ConflictException e) {
      throw Restore.overtaken();
    } finally {
      if (!loaded.mayHaveLanded()) {
        loaded.io().deleteFile(snapshot.manifestListLocation());
      }
    }
  }

  @Override
  public boolean bypassedCatalog() {
    return false;
  }

  private Map<String, String> summary(String user) {
    Map<String, String> summary = new HashMap<>();
    summary.put(CommitLabel.OPERATION, Operation.RESTORE.name());
    summary.put(CommitLabel.USER, user);
    summary.put(RESTORED_VERSION, Long.toString(target));
    if (rows.added() != null && rows.removed() != null) {
      summary.put(CommitLabel.ADDED_ROWS, rows.added().toString());
      summary.put(CommitLabel.REMOVED_ROWS, rows.removed().toString());
    }
    return summary;
  }

  /** Counts what changes, checks that its files are there, and says if any rows may come back. */
  private boolean compare(IcebergVersion now, IcebergVersion then) throws IOException {
    Map<String, FileScanTask> unwanted = new HashMap<>();
    now.tasks(Filter.ALL).forEach(task -> unwanted.put(task.file().location(), task));
    boolean bringsBack = false;
    for (FileScanTask task : then.tasks(Filter.ALL)) {
      FileScanTask current = unwanted.remove(task.file().location());
      if (current == null || !deletes(current).equals(deletes(task))) {
        bringsBack = true;
        requireFile(task.file().location());
        for (DeleteFile file : task.deletes()) {
          requireFile(file.location());
        }
        count(current == null ? Long.valueOf(0) : rowsOf(current), rowsOf(task));
      }
    }
    unwanted.values().forEach(task -> count(rowsOf(task), 0L));
    return bringsBack;
  }

  private void requireFile(String location) throws IOException {
    if (present.add(location)) {
      Restore.requireFile(storage, Location.parseLiteral(location), target);
    }
  }

  private void count(@Nullable Long before, @Nullable Long after) {
    rows = before == null || after == null ? RowCounts.UNKNOWN : rows.plus(after - before);
  }

  private static Set<String> deletes(FileScanTask task) {
    return task.deletes().stream()
        .map(file -> file.location() + "@" + file.contentOffset())
        .collect(Collectors.toSet());
  }

  /** Null unless the metadata tells, as it does with one file of deletes for this file alone. */
  private static @Nullable Long rowsOf(FileScanTask task) {
    long written = task.file().recordCount();
    if (task.deletes().isEmpty()) {
      return written;
    }
    DeleteFile deletes = task.deletes().get(0);
    return task.deletes().size() == 1
            && deletes.content() == FileContent.POSITION_DELETES
            && ContentFileUtil.isFileScoped(deletes)
        ? Long.valueOf(written - deletes.recordCount())
        : null;
  }
}
