package dev.tarn.formats.mirror;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.formats.iceberg.ScratchOperations;
import dev.tarn.formats.mirror.SnapshotFiles.Entry;
import dev.tarn.formats.mirror.SnapshotFiles.Swap;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;

/**
 * Adds snapshots to a mirror's metadata, and expires them.
 *
 * @param files those of the current snapshot, which this keeps up to date
 */
record Snapshots(FileIO io, SnapshotFiles files) {
  /** Every load carries them all, and one load may have to derive them all. */
  static final int MAX_COUNT = 1000;

  /** The number of the source's version, in a snapshot's summary and the table's properties. */
  static final String VERSION = "tarn.mirror.version";

  static long versionOf(Snapshot snapshot) {
    return Long.parseLong(snapshot.summary().get(VERSION));
  }

  /** Removes the oldest snapshots, as far as the source no longer promises their versions. */
  static TableMetadata expire(TableMetadata metadata, SourceHistory history, Instant now) {
    List<Snapshot> all = metadata.snapshots();
    long cutoff = history.retention().map(age -> now.toEpochMilli() - age.toMillis()).orElse(0L);
    int first = Math.max(0, all.size() - MAX_COUNT);
    while (first < all.size() - 1
        && (all.get(first + 1).timestampMillis() < cutoff
            || !history.retains(versionOf(all.get(first))))) {
      first++;
    }
    return TableMetadata.buildFrom(metadata)
        .removeSnapshots(all.subList(0, first))
        .discardChanges()
        .build();
  }

  TableMetadata add(TableMetadata metadata, SourceVersion version, Swaps.Plan plan)
      throws IOException {
    Instant time = version.time();
    List<Swap> swaps = new ArrayList<>(plan.changed());
    String operation = operation(swaps);
    if (!plan.restated().isEmpty() && !swaps.isEmpty() && operation.equals(DataOperations.APPEND)) {
      // An incremental read takes all that an append adds for new rows.
      long before = versionOf(metadata.currentSnapshot());
      TableMetadata restated = add(metadata, before, time, DataOperations.REPLACE, plan.restated());
      return add(restated, version.number(), time, operation, swaps);
    }
    if (swaps.isEmpty()
        ? !plan.restated().isEmpty()
        : metadata.currentSnapshot() != null && version.keepsRows()) {
      operation = DataOperations.REPLACE;
    } else if (!plan.restated().isEmpty()) {
      operation = DataOperations.OVERWRITE;
    }
    swaps.addAll(plan.restated());
    return add(metadata, version.number(), time, operation, swaps);
  }

  private static String operation(List<Swap> swaps) {
    if (swaps.stream().allMatch(swap -> swap.before() == null)) {
      return DataOperations.APPEND;
    }
    return swaps.stream().allMatch(Snapshots::onlyDeletes)
        ? DataOperations.DELETE
        : DataOperations.OVERWRITE;
  }

  private static boolean onlyDeletes(Swap swap) {
    return swap.after() == null
        || (swap.keepsData() && deleted(swap.after()) > deleted(requireNonNull(swap.before())));
  }

  private static long deleted(Entry entry) {
    return entry.deletes() == null ? 0 : entry.deletes().recordCount();
  }

  /** Iceberg's library writes the manifests. The time and the operation are the source's. */
  private TableMetadata add(
      TableMetadata base, long version, Instant time, String operation, List<Swap> swaps) {
    TableOperations scratch = new ScratchOperations(io, base, base.location() + "/manifests");
    RowDelta delta = new BaseTable(scratch, base.location(), report -> {}).newRowDelta();
    for (Swap swap : swaps) {
      Optional<Entry> before = Optional.ofNullable(swap.before());
      Optional<Entry> after = Optional.ofNullable(swap.after());
      if (!swap.keepsData()) {
        before.map(Entry::data).ifPresent(delta::removeRows);
        after.map(Entry::data).ifPresent(delta::addRows);
      }
      before.map(Entry::deletes).ifPresent(delta::removeDeletes);
      after.map(Entry::deletes).ifPresent(delta::addDeletes);
    }
    files.apply(swaps, base.spec());
    delta.set(VERSION, Long.toString(version));
    PartitionNote.of(base.spec(), files.entries().stream().map(SnapshotFiles.Entry::data).toList())
        .ifPresent(note -> delta.set(PartitionNote.KEY, note));
    delta.commit();

    Snapshot written = scratch.current().currentSnapshot();
    ObjectNode json = Evolution.parse(SnapshotParser.toJson(written));
    json.withObjectProperty("summary").put("operation", operation);
    // Iceberg refuses a history whose times go back, or lie ahead, as writers' clocks may.
    long earliest = base.currentSnapshot() == null ? 0 : base.currentSnapshot().timestampMillis();
    json.put(
        "timestamp-ms",
        Math.max(earliest, Math.min(time.toEpochMilli(), written.timestampMillis())));
    return TableMetadata.buildFrom(base)
        .setBranchSnapshot(SnapshotParser.fromJson(json.toString()), SnapshotRef.MAIN_BRANCH)
        .discardChanges()
        .build();
  }
}
