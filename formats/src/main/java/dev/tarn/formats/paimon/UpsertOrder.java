package dev.tarn.formats.paimon;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;

/**
 * Whether a snapshot's rows come after all earlier rows of their keys. Paimon orders a key's rows
 * by a number that each writer counts on from what it saw when it began, so of two writers at once
 * the one that commits last need not have the higher numbers.
 */
final class UpsertOrder {
  private final FileStoreTable table;
  private final KeyValueFileStore store;
  private final Comparator<InternalRow> keys;
  private long budget;

  /**
   * Checks one snapshot of a table that has a primary key.
   *
   * @param budget how many keys may be read. Beyond it, files whose keys span the same range are
   *     taken to share one.
   */
  UpsertOrder(FileStoreTable table, long budget) {
    this.table = table;
    this.store = (KeyValueFileStore) table.store();
    this.keys = store.newKeyComparator();
    this.budget = budget;
  }

  /** Whether the order of commits decides what a key reads as, and not an order of the table's. */
  static boolean matters(FileStoreTable table) {
    CoreOptions options = table.coreOptions();
    if (table.primaryKeys().isEmpty()
        || table.bucketMode() == BucketMode.POSTPONE_MODE
        || options.snapshotSequenceOrdering()
        || !options.sequenceField().isEmpty()
        || table.options().keySet().stream().anyMatch(key -> key.endsWith(".sequence-group"))) {
      return false;
    }
    return options.mergeEngine() != CoreOptions.MergeEngine.AGGREGATE
        || table.rowType().getFieldNames().stream()
            .filter(field -> !table.primaryKeys().contains(field))
            .map(options::fieldAggFunc)
            .map(function -> function == null ? options.fieldsDefaultFunc() : function)
            .anyMatch(function -> function == null || function.matches("(first|last)_.*"));
  }

  /** Checks the files that a snapshot adds against the others that it holds. */
  boolean holds(Snapshot snapshot, List<ManifestEntry> added) throws IOException {
    if (added.isEmpty()) {
      return true;
    }
    Set<String> names = added.stream().map(ManifestEntry::fileName).collect(Collectors.toSet());
    Set<Integer> buckets = added.stream().map(ManifestEntry::bucket).collect(Collectors.toSet());
    var earlier =
        store
            .newScan()
            .withSnapshot(snapshot)
            .withPartitionFilter(added.stream().map(ManifestEntry::partition).distinct().toList())
            .withBucketFilter(buckets::contains)
            .dropStats()
            .plan()
            .files()
            .stream()
            .filter(file -> !names.contains(file.fileName()))
            .collect(Collectors.groupingBy(UpsertOrder::place));
    for (ManifestEntry next : added) {
      for (ManifestEntry old : earlier.getOrDefault(place(next), List.of())) {
        if (old.file().maxSequenceNumber() >= next.file().minSequenceNumber() && beats(old, next)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean beats(ManifestEntry old, ManifestEntry next) throws IOException {
    if (table.bucketMode() == BucketMode.HASH_DYNAMIC) {
      // The writer also replaces the bucket's index of keys, with one that lacks those it missed.
      return true;
    }
    if (keys.compare(old.maxKey(), next.minKey()) < 0
        || keys.compare(next.maxKey(), old.minKey()) < 0) {
      return false;
    }
    budget -= old.rowCount() + next.rowCount();
    return budget < 0 || beatsInSomeKey(old, next);
  }

  /** Both files are sorted by key. */
  private boolean beatsInSomeKey(ManifestEntry old, ManifestEntry next) throws IOException {
    try (RecordReaderIterator<KeyValue> olds = read(old);
        RecordReaderIterator<KeyValue> nexts = read(next)) {
      KeyValue earlier = olds.next();
      KeyValue later = nexts.next();
      while (earlier != null && later != null) {
        int order = keys.compare(earlier.key(), later.key());
        if (order == 0 && earlier.sequenceNumber() >= later.sequenceNumber()) {
          return true;
        }
        if (order <= 0) {
          earlier = olds.next();
        } else {
          later = nexts.next();
        }
      }
      return false;
    } catch (IOException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  private RecordReaderIterator<KeyValue> read(ManifestEntry file) throws IOException {
    return new RecordReaderIterator<>(
        store
            .newReaderFactoryBuilder()
            .copyWithoutValue()
            .buildWithoutDeletionVector(file.partition(), file.bucket())
            .createRecordReader(file.file()));
  }

  private static List<Object> place(ManifestEntry file) {
    return List.of(file.partition(), file.bucket());
  }
}
