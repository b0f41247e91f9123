package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.RowCounts;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.paimon.Snapshot;
import org.apache.paimon.index.DeletionVectorMeta;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;

/**
 * What a table's snapshots tell. Paimon counts the records in files. In a table with a primary key
 * several of them may be one row, so it is not known how many rows there are, or were replaced.
 */
final class History {
  private final FileStoreTable table;
  private final boolean keyed;

  private History(FileStoreTable table) {
    this.table = table;
    this.keyed = !table.primaryKeys().isEmpty();
  }

  /** Newest first. */
  static List<VersionSize> of(TableFolder folder) throws IOException {
    List<Snapshot> snapshots =
        folder.snapshots().safelyGetAllSnapshots().stream()
            .sorted(Comparator.comparingLong(Snapshot::id))
            .toList();
    return snapshots.isEmpty() ? List.of() : new History(folder.table()).describe(snapshots);
  }

  private List<VersionSize> describe(List<Snapshot> oldestFirst) {
    Deque<VersionSize> sizes = new ArrayDeque<>();
    Snapshot previous = null;
    for (Snapshot snapshot : oldestFirst) {
      Long before =
          previous != null && previous.id() + 1 == snapshot.id()
              ? sizes.getFirst().rows()
              : rowsBefore(snapshot);
      Long after = keyed ? null : rowsIn(snapshot);
      Map<String, String> label = label(snapshot);
      String operation = operation(snapshot, label);
      RowCounts rows =
          keyed
              ? changedKeys(snapshot, operation, label)
              : changedRows(snapshot, before, after).lessCopied(operation, copied(snapshot, label));
      Version version =
          new Version(
              snapshot.id(),
              Instant.ofEpochMilli(snapshot.timeMillis()),
              label.get(CommitLabel.USER),
              operation,
              rows.added(),
              rows.removed(),
              sizes.size() + 1 == oldestFirst.size(),
              summary(snapshot));
      sizes.addFirst(new VersionSize(version, after, null));
      previous = snapshot;
    }
    return List.copyOf(sizes);
  }

  /** Some of Paimon's own commits copy the properties of an earlier snapshot. */
  private static Map<String, String> label(Snapshot snapshot) {
    return snapshot.commitUser().startsWith("tarn-")
        ? requireNonNullElse(snapshot.properties(), Map.of())
        : Map.of();
  }

  private static String operation(Snapshot snapshot, Map<String, String> label) {
    Snapshot.Operation said = snapshot.operation();
    String kind = snapshot.commitKind().name();
    return !changesRows(snapshot)
            && !Operation.OPTIMIZE.name().equals(label.get(CommitLabel.OPERATION))
        ? kind
        : label.getOrDefault(
            CommitLabel.OPERATION,
            said == null || said == Snapshot.Operation.WRITE ? kind : said.name());
  }

  private static boolean changesRows(Snapshot snapshot) {
    return snapshot.commitKind() == Snapshot.CommitKind.APPEND
        || snapshot.commitKind() == Snapshot.CommitKind.OVERWRITE;
  }

  private static @Nullable Long copied(Snapshot snapshot, Map<String, String> label) {
    return changesRows(snapshot) ? RowCounts.parse(label.get(CommitLabel.COPIED_ROWS)) : null;
  }

  /** Older releases of Spark's connector commit a delete as a compaction. */
  private RowCounts changedRows(Snapshot snapshot, @Nullable Long before, @Nullable Long after) {
    long added = addedRecords(snapshot);
    if (before == null || after == null) {
      return new RowCounts(
          added, snapshot.commitKind() == Snapshot.CommitKind.APPEND ? Long.valueOf(0) : null);
    }
    return new RowCounts(added, 0L).plus(after - before - added);
  }

  private RowCounts changedKeys(Snapshot snapshot, String operation, Map<String, String> label) {
    if (!changesRows(snapshot)) {
      return RowCounts.NONE;
    }
    if (operation.equals(Operation.RESTORE.name())) {
      return RowCounts.UNKNOWN;
    }
    Long removed = snapshot.id() == Snapshot.FIRST_SNAPSHOT_ID ? Long.valueOf(0) : null;
    RowCounts said = CommitLabel.counts(label);
    if (said.added() != null) {
      return said.removed() == null ? new RowCounts(said.added(), removed) : said;
    }
    return new RowCounts(addedRecords(snapshot), removed).lessCopied(operation, null);
  }

  private long addedRecords(Snapshot snapshot) {
    if (!changesRows(snapshot)) {
      return 0;
    }
    return snapshot.commitKind() == Snapshot.CommitKind.APPEND && snapshot.deltaRecordCount() >= 0
        ? snapshot.deltaRecordCount()
        : LateRows.added(table, snapshot).stream().mapToLong(ManifestEntry::rowCount).sum();
  }

  /** For a snapshot whose predecessor has expired. */
  private @Nullable Long rowsBefore(Snapshot snapshot) {
    return table.coreOptions().deletionVectorsEnabled()
            && snapshot.id() != Snapshot.FIRST_SNAPSHOT_ID
        ? null
        : Long.valueOf(snapshot.totalRecordCount() - snapshot.deltaRecordCount());
  }

  private @Nullable Long rowsIn(Snapshot snapshot) {
    if (PaimonVersion.assembling(table.schema()).isPresent()) {
      return null;
    }
    List<@Nullable Long> deleted =
        table.store().newIndexFileHandler().scan(snapshot, entry -> true).stream()
            .map(IndexManifestEntry::indexFile)
            .filter(index -> index.dvRanges() != null)
            .flatMap(index -> index.dvRanges().values().stream())
            .map(DeletionVectorMeta::cardinality)
            .toList();
    return deleted.stream().anyMatch(Objects::isNull)
        ? null
        : Long.valueOf(
            snapshot.totalRecordCount() - deleted.stream().mapToLong(Long::longValue).sum());
  }

  private static Map<String, String> summary(Snapshot snapshot) {
    Map<String, String> summary = new HashMap<>(label(snapshot));
    summary.put("schemaId", Long.toString(snapshot.schemaId()));
    summary.put("totalRecordCount", Long.toString(snapshot.totalRecordCount()));
    summary.put("deltaRecordCount", Long.toString(snapshot.deltaRecordCount()));
    return summary;
  }
}
