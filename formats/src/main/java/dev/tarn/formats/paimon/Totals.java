package dev.tarn.formats.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.maintenance.TableSize;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Optional;
import org.apache.paimon.Snapshot;
import org.apache.paimon.manifest.PartitionEntry;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The rows, bytes and files of snapshots. Clients get them with every look at the latest snapshot,
 * and counting means reading all manifests, so counts are kept, and carried forward by what each
 * commit reports.
 */
final class Totals {
  private static final Logger LOG = LoggerFactory.getLogger(Totals.class);
  private static final int CAPACITY = 10_000;
  private static final Count NONE = new Count(0, 0, 0);
  private static final Count UNKNOWN = new Count(-1, -1, -1);

  private final Cache<Key, Count> counts =
      Caffeine.newBuilder().maximumSize(CAPACITY).executor(Runnable::run).build();

  /** A manifest list's name is random, so it tells apart two snapshots that had one id. */
  private record Key(Location table, String manifests) {
    static Key of(TableFolder folder, Snapshot snapshot) {
      return new Key(folder.location(), snapshot.deltaManifestList());
    }
  }

  private record Count(long bytes, long files, long lastFileAt) {
    Count plus(long moreBytes, long moreFiles, long fileAt) {
      return new Count(bytes + moreBytes, files + moreFiles, Math.max(lastFileAt, fileAt));
    }
  }

  ObjectNode of(TableFolder folder, Snapshot snapshot) {
    Count count = counts.get(Key.of(folder, snapshot), key -> count(folder, snapshot));
    return Json.object()
        .put("recordCount", snapshot.totalRecordCount())
        .put("fileSizeInBytes", count.bytes())
        .put("fileCount", count.files())
        .put("lastFileCreationTime", count.lastFileAt());
  }

  void advance(
      TableFolder folder, @Nullable Snapshot base, Snapshot next, List<Fields> statistics) {
    Count count = base == null ? NONE : counts.getIfPresent(Key.of(folder, base));
    if (count == null || count.equals(UNKNOWN) || statistics.isEmpty()) {
      return;
    }
    for (Fields partition : statistics) {
      JsonNode delta = partition.node();
      count =
          count.plus(
              delta.path("fileSizeInBytes").asLong(),
              delta.path("fileCount").asLong(),
              delta.path("lastFileCreationTime").asLong());
    }
    counts.put(Key.of(folder, next), count);
  }

  /** Empty for a table whose rows are not those of its files. */
  static Optional<TableSize> size(TableFolder folder) {
    FileStoreTable table = folder.table();
    if (PaimonVersion.assembling(table.schema()).isPresent()) {
      return Optional.empty();
    }
    long records = 0;
    FileTotals files = FileTotals.NONE;
    for (PartitionEntry entry : table.newSnapshotReader().partitionEntries()) {
      records += entry.recordCount();
      files = files.plus(new FileTotals(entry.fileCount(), entry.fileSizeInBytes()));
    }
    boolean exact = table.primaryKeys().isEmpty() && !table.coreOptions().deletionVectorsEnabled();
    return Optional.of(new TableSize(records, exact || records == 0, files));
  }

  private static Count count(TableFolder folder, Snapshot snapshot) {
    try {
      Count count = NONE;
      for (PartitionEntry entry :
          folder.table().newSnapshotReader().withSnapshot(snapshot).partitionEntries()) {
        count =
            count.plus(entry.fileSizeInBytes(), entry.fileCount(), entry.lastFileCreationTime());
      }
      return count;
    } catch (RuntimeException e) {
      // A client needs the snapshot far more than its totals.
      LOG.warn("The files of {} cannot be counted: {}", folder.location(), e.getMessage());
      return UNKNOWN;
    }
  }
}
