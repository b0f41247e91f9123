package dev.tarn.formats.paimon;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Compaction;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.FileGroup;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.MergedFiles;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.BucketMode;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.jspecify.annotations.Nullable;

/** Compacts a Paimon table with COMPACT snapshots. A group of files is a bucket. */
final class PaimonCompaction implements Compaction {
  private final TableFolder folder;
  private final Supplier<@Nullable CatalogCommit> catalog;
  private final PaimonVersion version;
  private final TableSchema schema;
  private final FileStoreTable table;
  private final CoreOptions options;
  private final Map<Location, Entry> entries = new HashMap<>();
  private final Map<Location, Split> splits = new HashMap<>();

  /** A data file, and where it belongs. */
  record Entry(DataSplit split, DataFileMeta file, @Nullable DeletionFile vector) {}

  /** Where {@code catalog} gives null, commits go straight to the folder. */
  PaimonCompaction(TableFolder folder, Supplier<@Nullable CatalogCommit> catalog) {
    this.folder = folder;
    this.catalog = catalog;
    this.schema = folder.schema();
    this.version = PaimonVersion.latest(folder);
    this.table = version.table();
    this.options = table.coreOptions();
    Optional<String> assembling = PaimonVersion.assembling(schema);
    refuse(assembling.isPresent(), assembling.orElse(""));
    refuse(table.bucketMode() == BucketMode.POSTPONE_MODE, "bucket = -2");
    refuse(options.clusteringIncrementalEnabled(), CoreOptions.CLUSTERING_INCREMENTAL.key());
    refuse(options.pkClusteringOverride(), CoreOptions.PK_CLUSTERING_OVERRIDE.key());
  }

  private static void refuse(boolean applies, String option) {
    if (applies) {
      throw new UnsupportedException(
          "it has the option %s, whose arrangement of files Tarn cannot keep; compact it with Flink or Spark"
              .formatted(option));
    }
  }

  @Override
  public TableVersion base() {
    return version;
  }

  @Override
  public long targetBytes() {
    return options.targetFileSize(isKeyed());
  }

  @Override
  public List<Layout.SortOrder> order() {
    return isKeyed()
        ? List.of()
        : options.clusteringColumns().stream()
            .filter(schema.fieldNames()::contains)
            .map(name -> MergedFiles.ascending(List.of(name)))
            .toList();
  }

  @Override
  public boolean canSort() {
    return AddedFiles.of(folder, table, version.columns()).isPresent();
  }

  /** Unlike a query's plan, this has the files of level 0 that do not show yet. */
  @Override
  public List<FileGroup> groups() {
    if (version.number() == TableVersion.NONE) {
      return List.of();
    }
    Map<List<Object>, List<Entry>> buckets = new LinkedHashMap<>();
    for (DataSplit split :
        table.newSnapshotReader().withSnapshot(version.number()).read().dataSplits()) {
      for (int i = 0; i < split.dataFiles().size(); i++) {
        buckets
            .computeIfAbsent(List.of(split.partition(), split.bucket()), key -> new ArrayList<>())
            .add(new Entry(split, split.dataFiles().get(i), PaimonVersion.vector(split, i)));
      }
    }
    return buckets.values().stream().map(this::group).toList();
  }

  private FileGroup group(List<Entry> bucket) {
    List<FileGroup.Member> members = bucket.stream().map(this::member).toList();
    if (!isKeyed()) {
      return new FileGroup(
          table.bucketMode() == BucketMode.BUCKET_UNAWARE
              ? FileGroup.Merging.ANY
              : FileGroup.Merging.NEIGHBOURS,
          members);
    }
    int level = bucket.get(0).file().level();
    boolean isOneRun =
        level == 0
            ? bucket.size() == 1 && !options.batchScanSkipLevel0()
            : bucket.stream().allMatch(entry -> entry.file().level() == level);
    return new FileGroup(
        isOneRun && members.stream().allMatch(member -> member.deletedRows() == 0)
            ? FileGroup.Merging.NONE
            : FileGroup.Merging.ALL,
        members);
  }

  private FileGroup.Member member(Entry entry) {
    DeletionFile vector = entry.vector();
    TableFile file =
        version.file(
            entry.split().partition(),
            entry.split().bucketPath(),
            entry.file(),
            new FileStatistics(entry.file().rowCount(), Map.of()),
            vector);
    entries.put(file.location(), entry);
    return new FileGroup.Member(
        file,
        entry.file().deleteRowCount().orElse(0L)
            + (vector == null ? 0 : requireNonNullElse(vector.cardinality(), 1L)));
  }

  @Override
  public CompactionWrite begin(List<Layout.SortOrder> order) {
    folder.requireExclusiveWrites();
    return new Write(order);
  }

  @Override
  public long surplusMetadata() {
    return manifests().stream()
        .filter(manifest -> manifest.fileSize() < options.manifestTargetSize().getBytes() / 2)
        .skip(1)
        .count();
  }

  @Override
  public boolean remembersRemovals() {
    return manifests().stream().anyMatch(manifest -> manifest.numDeletedFiles() > 0);
  }

  private List<ManifestFileMeta> manifests() {
    return version.number() == TableVersion.NONE
        ? List.of()
        : table
            .store()
            .manifestListFactory()
            .create()
            .readDataManifests(folder.snapshots().snapshot(version.number()));
  }

  @Override
  public OptionalLong compactMetadata(CommitLabel label) {
    folder.requireExclusiveWrites();
    return newCommit().compactManifests(label);
  }

  @Override
  public boolean bypassesCatalog() {
    return catalog.get() == null;
  }

  /** Each has a view of its own of the folder, which remembers whether it may have committed. */
  private CompactCommit newCommit() {
    return new CompactCommit(
        TableFolder.forRows(folder.storage(), folder.location()), schema, catalog.get());
  }

  private boolean isKeyed() {
    return !schema.primaryKeys().isEmpty();
  }

  private Split splitOf(TableFile file) {
    if (splits.isEmpty()) {
      version
          .splits(Filter.ALL)
          .forEach(split -> splits.put(split.files().get(0).location(), split));
    }
    return requireNonNull(splits.get(file.location()));
  }

  private final class Write implements CompactionWrite {
    private final CompactCommit commit = newCommit();
    private final BucketRewrites rewrites = new BucketRewrites(commit, version.number());
    private final @Nullable AddedFiles added =
        AddedFiles.of(folder, commit.table(Map.of()), version.columns()).orElse(null);
    private final @Nullable MergedFiles files;

    Write(List<Layout.SortOrder> order) {
      files =
          added == null
              ? null
              : new MergedFiles(added, version.columns(), List.of(), order, targetBytes());
    }

    @Override
    public List<Column> columns() {
      return MergedFiles.unbounded(version.columns());
    }

    @Override
    public Optional<FileSink> files() {
      return Optional.ofNullable(files);
    }

    @Override
    public List<Split> replace(List<TableFile> some) {
      List<Entry> taken =
          some.stream().map(file -> requireNonNull(entries.get(file.location()))).toList();
      if (files != null) {
        rewrites.takeOut(taken);
        files.sendTo(requireNonNull(added), some.get(0).partition());
        return some.stream().map(PaimonCompaction.this::splitOf).toList();
      }
      PaimonFailures.run(
          isKeyed() ? () -> rewrites.mergeKeys(taken) : () -> rewrites.concatenate(taken));
      return List.of();
    }

    @Override
    public long commit(CommitLabel label) {
      return rewrites.commit(added == null ? Map.of() : added.byPartition(), label);
    }

    @Override
    public boolean mayHaveLanded() {
      return commit.mayHaveLanded();
    }

    @Override
    public void close() {
      rewrites.close();
    }
  }
}
