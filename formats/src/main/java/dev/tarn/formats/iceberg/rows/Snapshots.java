package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.formats.table.Tags;
import dev.tarn.formats.table.Timeline;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;

/** Finds a table's snapshots. */
final class Snapshots {
  private Snapshots() {}

  static Snapshot find(Table table, AsOf asOf) {
    if (asOf instanceof AsOf.Tag tag) {
      if (!table.refs().containsKey(tag.name())) {
        throw Tags.unknown(tag.name(), table.refs().keySet());
      }
      return table.snapshot(tag.name());
    }
    long id =
        asOf instanceof AsOf.Time time
            ? currentAt(table, time.at())
            : ((AsOf.Version) asOf).number();
    Snapshot snapshot = table.snapshot(id);
    if (snapshot == null) {
      throw new InvalidArgumentException(
          "it has no snapshot %s, which may have expired; its history lists those that it has"
              .formatted(id));
    }
    return snapshot;
  }

  /** Snapshots' own times would miss a rollback, and would count those of other branches. */
  private static long currentAt(Table table, Instant time) {
    Deque<Timeline.Entry> entries = new ArrayDeque<>();
    for (HistoryEntry entry : table.history()) {
      entries.addFirst(
          new Timeline.Entry(entry.snapshotId(), Instant.ofEpochMilli(entry.timestampMillis())));
    }
    return Timeline.versionAt(time, entries.iterator());
  }
}
