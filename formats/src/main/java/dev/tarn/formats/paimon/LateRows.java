package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.ScanMode;
import org.apache.paimon.utils.SnapshotManager;

/** Refuses a client's rows if what was committed while it wrote them makes them read wrongly. */
final class LateRows {
  /** The keys that the catalog reads for one commit at most. */
  private static final long KEY_BUDGET = 2_000_000;

  private LateRows() {}

  static void check(TableFolder folder, Snapshot snapshot) throws IOException {
    TableSchema schema = folder.schema();
    if (snapshot.id() == Snapshot.FIRST_SNAPSHOT_ID
        || snapshot.commitKind() == Snapshot.CommitKind.COMPACT
        || (schema.id() == 0 && schema.primaryKeys().isEmpty())) {
      return;
    }
    FileStoreTable table = folder.table();
    List<ManifestEntry> added = added(table, snapshot);
    long writtenBy = added.stream().mapToLong(file -> file.file().schemaId()).min().orElse(-1);
    if (writtenBy >= 0 && writtenBy < schema.id() && isReplacedSince(folder, writtenBy, schema)) {
      throw new InvalidArgumentException(
          "The table was replaced while these rows were written. Load it, and write them again.");
    }
    if (snapshot.commitKind() == Snapshot.CommitKind.APPEND
        && UpsertOrder.matters(table)
        && !new UpsertOrder(table, KEY_BUDGET).holds(snapshot, added)) {
      throw new InvalidArgumentException(
          "Another writer committed to the same keys or dynamic buckets while these rows were written, and its rows could hide them. Write them again. Writers that share keys need a fixed 'bucket' and a 'sequence.field'.");
    }
  }

  /** The data files that a snapshot adds. It need not be committed. */
  static List<ManifestEntry> added(FileStoreTable table, Snapshot snapshot) {
    return table
        .store()
        .newScan()
        .withSnapshot(snapshot)
        .withKind(ScanMode.DELTA)
        .dropStats()
        .plan()
        .files(FileKind.ADD);
  }

  private static boolean isReplacedSince(TableFolder folder, long schemaId, TableSchema current) {
    TableSchema old = folder.schemas().schema(schemaId);
    if (current.fields().containsAll(old.fields())
        && current.primaryKeys().equals(old.primaryKeys())) {
      return false;
    }
    SnapshotManager snapshots = folder.snapshots();
    for (long id = snapshots.latestSnapshotId(); snapshots.snapshotExists(id); id--) {
      Snapshot earlier = snapshots.snapshot(id);
      if (earlier.schemaId() >= schemaId && Replacement.made(earlier)) {
        return true;
      }
      if (earlier.schemaId() <= schemaId) {
        break;
      }
    }
    return false;
  }
}
