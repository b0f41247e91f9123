package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Removal;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.deletionvectors.append.AppendDeleteFileMaintainer;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.Split;
import org.jspecify.annotations.Nullable;

/** The files whose rows a commit takes out of a table. */
final class RemovedFiles {
  private final TableFolder folder;
  private final TableSchema schema;
  private final Removal.Files removal;
  private final List<DataSplit> inBase;

  RemovedFiles(TableFolder folder, TableSchema schema, Removal.Files removal) {
    RemovalRules.require(schema, removal);
    this.folder = folder;
    this.schema = schema;
    this.removal = removal;
    this.inBase =
        splits(
            (PaimonVersion) removal.base(),
            () ->
                new InvalidArgumentException(
                    "files whose keys are merged can only be taken out together, or older rows would come back"));
  }

  /** The files, as the version that the change was worked out from has them. */
  List<DataSplit> inBase() {
    return inBase;
  }

  /** All splits of that version that may have the record of a deleted key. */
  List<DataSplit> withDeletions() {
    return ((PaimonVersion) removal.base())
        .plan(Filter.ALL).stream()
            .map(DataSplit.class::cast)
            .filter(
                split ->
                    split.dataFiles().stream()
                        .anyMatch(file -> file.deleteRowCount().orElse(1L) > 0))
            .toList();
  }

  /**
   * Refuses to follow a snapshot in which what the change rests on is no longer as it was. That
   * includes a newer file whose keys are merged with those of these files.
   */
  void requireUnchangedIn(long snapshot, TableSchema current) throws IOException {
    RemovalRules.require(current, removal);
    if (snapshot < Snapshot.FIRST_SNAPSHOT_ID) {
      removal.requireUnchangedIn(new PaimonVersion(folder, schema, null));
      return;
    }
    PaimonVersion version = new PaimonVersion(folder, schema, snapshot);
    removal.requireUnchangedIn(version);
    if (schema.primaryKeys().isEmpty()) {
      return;
    }
    var unused = splits(version, Removal.Files::conflict);
    FileStoreTable table = version.table();
    if (table.coreOptions().batchScanSkipLevel0()
        && !table
            .store()
            .newScan()
            .withSnapshot(snapshot)
            .withLevelFilter(level -> level == 0)
            .dropStats()
            .plan()
            .files()
            .isEmpty()) {
      throw new ConflictException(
          "it has rows that are committed but do not show until they are compacted; try again, or compact it");
    }
  }

  /** What takes the files out of a table without a key, and their deletion vectors with them. */
  List<CommitMessage> messages(FileStoreTable table) {
    List<CommitMessage> messages = new ArrayList<>();
    Map<BinaryRow, AppendDeleteFileMaintainer> vectors = new HashMap<>();
    Snapshot latest = folder.snapshots().latestSnapshot();
    for (DataSplit split : inBase) {
      messages.add(
          message(
              split.partition(),
              split.bucket(),
              split.totalBuckets(),
              new DataIncrement(List.of(), split.dataFiles(), List.of())));
      if (table.coreOptions().deletionVectorsEnabled()) {
        AppendDeleteFileMaintainer index =
            vectors.computeIfAbsent(
                split.partition(),
                partition ->
                    BaseAppendDeleteFileMaintainer.forUnawareAppend(
                        table.store().newIndexFileHandler(), latest, partition));
        split.dataFiles().forEach(file -> index.notifyRemovedDeletionVector(file.fileName()));
      }
    }
    vectors.forEach(
        (partition, index) -> {
          List<IndexManifestEntry> entries = index.persist();
          messages.add(
              message(
                  partition,
                  index.getBucket(),
                  null,
                  new DataIncrement(
                      List.of(),
                      List.of(),
                      List.of(),
                      files(entries, FileKind.ADD),
                      files(entries, FileKind.DELETE))));
        });
    return messages;
  }

  private static CommitMessage message(
      BinaryRow partition, int bucket, @Nullable Integer buckets, DataIncrement change) {
    return new CommitMessageImpl(
        partition, bucket, buckets, change, CompactIncrement.emptyIncrement());
  }

  private static List<IndexFileMeta> files(List<IndexManifestEntry> entries, FileKind kind) {
    return entries.stream()
        .filter(entry -> entry.kind() == kind)
        .map(IndexManifestEntry::indexFile)
        .toList();
  }

  private List<DataSplit> splits(PaimonVersion version, Supplier<TarnException> ifParted) {
    Set<Location> removed = removal.locations();
    List<DataSplit> splits = new ArrayList<>();
    for (Split planned : removed.isEmpty() ? List.<Split>of() : version.plan(Filter.ALL)) {
      DataSplit whole = (DataSplit) planned;
      whole
          .filterDataFile(file -> removed.contains(PaimonVersion.locate(whole.bucketPath(), file)))
          .ifPresent(
              part -> {
                if (!version.isMerged(whole)
                    && part.dataFiles().size() < whole.dataFiles().size()) {
                  throw ifParted.get();
                }
                splits.add(part);
              });
    }
    return splits;
  }
}
