package dev.tarn.formats.iceberg.rows;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Restore;
import dev.tarn.formats.table.RowCounts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What the summaries of a table's snapshots tell. */
record History(Snapshot snapshot, Map<String, String> summary) {
  /** Newest first. */
  static List<VersionSize> of(TableMetadata table) {
    List<Snapshot> ordered = new ArrayList<>(table.snapshots());
    // Writers' clocks may differ. Only format version 1 has no sequence numbers.
    ordered.sort(
        Comparator.comparingLong(Snapshot::sequenceNumber)
            .thenComparingLong(Snapshot::timestampMillis));
    Collections.reverse(ordered);
    Snapshot current = table.currentSnapshot();
    return ordered.stream()
        .map(
            snapshot ->
                new History(snapshot, requireNonNullElse(snapshot.summary(), Map.of()))
                    .describe(current != null && current.snapshotId() == snapshot.snapshotId()))
        .toList();
  }

  private VersionSize describe(boolean current) {
    String operation =
        summary.getOrDefault(
            CommitLabel.OPERATION,
            requireNonNullElse(snapshot.operation(), "").toUpperCase(Locale.ROOT));
    RowCounts rows = rows(operation);
    return new VersionSize(
        new Version(
            snapshot.snapshotId(),
            Instant.ofEpochMilli(snapshot.timestampMillis()),
            summary.getOrDefault(CommitLabel.USER, summary.get("trino_user")),
            operation,
            rows.added(),
            rows.removed(),
            current,
            summary),
        totalRows(),
        number(SnapshotSummary.TOTAL_FILE_SIZE_PROP));
  }

  private RowCounts rows(String operation) {
    // Iceberg's counts compare a restore with the snapshot that it brings back.
    if (summary.containsKey(Restore.RESTORED_VERSION)
        || summary.containsKey(CommitLabel.REMOVED_ROWS)) {
      return CommitLabel.counts(summary);
    }
    if (DataOperations.REPLACE.equals(snapshot.operation())) {
      return RowCounts.NONE;
    }
    // Writers leave out a count that is zero, so only a total shows that one counted at all.
    if (summary.keySet().stream().noneMatch(key -> key.endsWith("-records"))) {
      return RowCounts.UNKNOWN;
    }
    long removed =
        count(SnapshotSummary.DELETED_RECORDS_PROP)
            + count(SnapshotSummary.ADDED_POS_DELETES_PROP)
            - count(SnapshotSummary.REMOVED_POS_DELETES_PROP);
    // An equality delete takes out any number of rows.
    boolean isKnown =
        removed >= 0
            && count(SnapshotSummary.ADDED_EQ_DELETES_PROP) == 0
            && count(SnapshotSummary.REMOVED_EQ_DELETES_PROP) == 0
            && (count(SnapshotSummary.DELETED_RECORDS_PROP) == 0
                || count(SnapshotSummary.TOTAL_EQ_DELETES_PROP) == 0);
    return new RowCounts(count(SnapshotSummary.ADDED_RECORDS_PROP), isKnown ? removed : null)
        .lessCopied(
            operation,
            number(
                summary.containsKey(CommitLabel.COPIED_ROWS)
                    ? CommitLabel.COPIED_ROWS
                    : "spark.merge-into.num-target-rows-copied"));
  }

  /** A delete file may outlive the rows that it names, so with any the total cannot be told. */
  private @Nullable Long totalRows() {
    return count(SnapshotSummary.TOTAL_DELETE_FILES_PROP) == 0
        ? number(SnapshotSummary.TOTAL_RECORDS_PROP)
        : null;
  }

  private long count(String key) {
    return requireNonNullElse(number(key), 0L);
  }

  private @Nullable Long number(String key) {
    return RowCounts.parse(summary.get(key));
  }
}
