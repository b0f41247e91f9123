package dev.tarn.formats.paimon;

import dev.tarn.formats.paimon.PaimonCompaction.Entry;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.FileLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.deletionvectors.BucketedDvMaintainer;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.deletionvectors.DeletionVectorsIndexFile;
import org.apache.paimon.disk.IOManager;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.index.IndexFileMeta;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.operation.BaseAppendFileStoreWrite;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.SpecialFields;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** The changes to the files and deletion vectors of some buckets, for one COMPACT snapshot. */
final class BucketRewrites implements AutoCloseable {
  private final CompactCommit commit;
  private final FileStoreTable table;
  private final Snapshot base;
  private final IndexFileHandler indexes;
  private final IOManager spills = SplitRows.spills();
  private final List<CommitMessage> messages = new ArrayList<>();
  private final Map<Bucket, List<Entry>> replaced = new LinkedHashMap<>();

  /** The buckets in which a late row with an old sequence field hides behind a deleted key. */
  private final Set<Bucket> hiding = new HashSet<>();

  private record Bucket(BinaryRow partition, int number) {
    static Bucket of(List<Entry> files) {
      return new Bucket(files.get(0).split().partition(), files.get(0).split().bucket());
    }
  }

  BucketRewrites(CompactCommit commit, long base) {
    this.commit = commit;
    this.table = commit.table(Map.of());
    this.base = table.snapshotManager().snapshot(base);
    this.indexes = table.store().newIndexFileHandler();
  }

  /** For files whose rows another program writes anew. */
  void takeOut(List<Entry> files) {
    add(files, List.of());
  }

  /** Has Paimon write the rows of some files without a key anew, in their order. */
  void concatenate(List<Entry> files) throws Exception {
    Bucket bucket = Bucket.of(files);
    Map<String, DeletionVector> vectors = new HashMap<>();
    for (Entry entry : files) {
      if (entry.vector() != null) {
        vectors.put(entry.file().fileName(), DeletionVector.read(table.fileIO(), entry.vector()));
      }
    }
    long bytes = metas(files).stream().mapToLong(DataFileMeta::fileSize).sum();
    FileStoreTable sized =
        FileLayout.fitsOneFile(bytes, table.coreOptions().targetFileSize(false))
            ? commit.table(Map.of(CoreOptions.TARGET_FILE_SIZE.key(), "1 tb"))
            : table;
    BaseAppendFileStoreWrite write =
        (BaseAppendFileStoreWrite) sized.store().newWrite(commit.user());
    try {
      if (table.coreOptions().rowTrackingEnabled()) {
        write.withWriteType(SpecialFields.rowTypeWithRowTracking(table.rowType()));
      }
      add(
          files,
          write.compactRewrite(bucket.partition(), bucket.number(), vectors::get, metas(files)));
    } finally {
      write.close();
    }
  }

  /** Has Paimon compact a bucket fully, with the table's merge engine and changelog producer. */
  void mergeKeys(List<Entry> files) throws Exception {
    Bucket bucket = Bucket.of(files);
    // Paimon would only move a large file to the top level, with the rows that its vector deletes.
    int top = table.coreOptions().numLevels() - 1;
    boolean force =
        files.stream().anyMatch(entry -> entry.vector() != null)
            && files.stream().anyMatch(entry -> entry.file().level() < top);
    try (TableWriteImpl<?> write =
        commit
            .table(Map.of(CoreOptions.COMPACTION_FORCE_REWRITE_ALL_FILES.key(), "" + force))
            .newWrite(commit.user())
            .withIOManager(spills)) {
      write.compact(bucket.partition(), bucket.number(), true);
      messages.addAll(write.prepareCommit());
    }
    replaced.put(bucket, files);
    if (!table.coreOptions().sequenceField().isEmpty()
        && files.stream().anyMatch(entry -> entry.file().deleteRowCount().orElse(1L) > 0)) {
      hiding.add(bucket);
    }
  }

  /** Commits, with the files that another program has written, and gives the snapshot. */
  long commit(Map<BinaryRow, List<DataFileMeta>> written, CommitLabel label) {
    boolean dropsVectors =
        table.schema().primaryKeys().isEmpty() && table.coreOptions().deletionVectorsEnabled();
    Snapshot seen = dropsVectors ? table.snapshotManager().latestSnapshot() : base;
    if (dropsVectors) {
      replaced.forEach((bucket, files) -> dropVectors(seen, bucket, files));
    }
    List<CommitMessage> all = new ArrayList<>(messages);
    written.forEach(
        (partition, files) ->
            all.add(
                message(
                    new Bucket(partition, 0),
                    table.coreOptions().bucket(),
                    new CompactIncrement(
                        List.of(),
                        files.stream()
                            .map(file -> file.assignFileSource(FileSource.COMPACT))
                            .toList(),
                        List.of()))));
    return commit.make(all, label, latest -> requireUnchanged(seen, latest));
  }

  @Override
  public void close() {
    if (!commit.mayHaveLanded()) {
      UncommittedFiles.delete(table, messages);
    }
    IOUtils.closeQuietly(spills);
  }

  private void add(List<Entry> files, List<DataFileMeta> after) {
    Bucket bucket = Bucket.of(files);
    replaced.computeIfAbsent(bucket, key -> new ArrayList<>()).addAll(files);
    messages.add(
        message(
            bucket,
            files.get(0).split().totalBuckets(),
            new CompactIncrement(metas(files), after, List.of())));
  }

  /**
   * Writes the bucket's other vectors anew, where they share an index file with these. Those may
   * have changed since the base, such as by an earlier batch.
   */
  private void dropVectors(Snapshot latest, Bucket bucket, List<Entry> files) {
    Set<String> names =
        metas(files).stream().map(DataFileMeta::fileName).collect(Collectors.toSet());
    List<IndexFileMeta> shared = indexesOf(names, latest, bucket);
    List<IndexFileMeta> planned = indexesOf(names, base, bucket);
    if (!shared.equals(planned)
        && !vectorsOf(names, shared, bucket).equals(vectorsOf(names, planned, bucket))) {
      throw CompactionWrite.overtaken();
    }
    if (shared.isEmpty()) {
      return;
    }
    BucketedDvMaintainer kept =
        BucketedDvMaintainer.factory(indexes).create(bucket.partition(), bucket.number(), shared);
    names.forEach(kept::removeDeletionVectorOf);
    List<IndexFileMeta> written =
        kept.deletionVectors().isEmpty()
            ? List.of()
            : kept.writeDeletionVectorsIndex().stream().toList();
    messages.add(
        message(
            bucket,
            files.get(0).split().totalBuckets(),
            new CompactIncrement(List.of(), List.of(), List.of(), written, shared)));
  }

  /** Paimon itself notices only that a data file has gone. */
  private void requireUnchanged(Snapshot seen, Snapshot latest) {
    if (!Objects.equals(latest.indexManifest(), seen.indexManifest())
        && !vectors(latest).equals(vectors(seen))) {
      throw CompactionWrite.overtaken();
    }
    for (Bucket bucket : hiding) {
      if (!files(latest, bucket).equals(files(base, bucket))) {
        throw CompactionWrite.overtaken();
      }
    }
  }

  private Set<String> vectors(Snapshot snapshot) {
    return indexes.scan(snapshot, DeletionVectorsIndexFile.DELETION_VECTORS_INDEX).stream()
        .filter(entry -> replaced.containsKey(new Bucket(entry.partition(), entry.bucket())))
        .map(entry -> entry.indexFile().fileName())
        .collect(Collectors.toSet());
  }

  private List<IndexFileMeta> indexesOf(Set<String> files, Snapshot snapshot, Bucket bucket) {
    return indexes
        .scan(
            snapshot,
            DeletionVectorsIndexFile.DELETION_VECTORS_INDEX,
            bucket.partition(),
            bucket.number())
        .stream()
        .filter(index -> !Collections.disjoint(index.dvRanges().keySet(), files))
        .toList();
  }

  private Map<String, DeletionVector> vectorsOf(
      Set<String> files, List<IndexFileMeta> holders, Bucket bucket) {
    Map<String, DeletionVector> vectors =
        new HashMap<>(indexes.readAllDeletionVectors(bucket.partition(), bucket.number(), holders));
    vectors.keySet().retainAll(files);
    return vectors;
  }

  private Set<String> files(Snapshot snapshot, Bucket bucket) {
    return table
        .store()
        .newScan()
        .withSnapshot(snapshot)
        .withPartitionBucket(bucket.partition(), bucket.number())
        .plan()
        .files()
        .stream()
        .map(ManifestEntry::fileName)
        .collect(Collectors.toSet());
  }

  private static List<DataFileMeta> metas(List<Entry> files) {
    return files.stream().map(Entry::file).toList();
  }

  private static CommitMessage message(
      Bucket bucket, @Nullable Integer buckets, CompactIncrement change) {
    return new CommitMessageImpl(
        bucket.partition(), bucket.number(), buckets, DataIncrement.emptyIncrement(), change);
  }
}
