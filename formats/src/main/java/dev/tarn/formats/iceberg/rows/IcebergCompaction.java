package dev.tarn.formats.iceberg.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.Compaction;
import dev.tarn.formats.table.CompactionWrite;
import dev.tarn.formats.table.FileGroup;
import dev.tarn.formats.table.FileSink;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.MergedFiles;
import dev.tarn.formats.table.RowIds;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.values.RowCheck;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Compacts an Iceberg table with {@code replace} snapshots. A new file has the partition spec of
 * those that it replaces, and the sequence number of the base. So exactly the same later equality
 * deletes apply to its rows.
 */
final class IcebergCompaction implements Compaction {
  private final LoadedTable loaded;
  private final TableMetadata metadata;
  private final IcebergVersion version;
  private final AddedFiles usual;
  private final List<Column> rowIds;
  private final Replacements replacements;
  private final Map<Location, FileScanTask> tasks = new HashMap<>();
  private @Nullable List<FileScanTask> planned;

  IcebergCompaction(LoadedTable loaded, Storage storage) {
    this.loaded = loaded;
    this.metadata = loaded.current();
    this.version = new IcebergVersion(loaded.table(), storage, null);
    RowCheck.requireRepresentable(version.columns());
    this.usual = new AddedFiles(loaded.table(), metadata);
    this.replacements = new Replacements(loaded, storage);
    this.rowIds =
        metadata.formatVersion() < 3
            ? List.of()
            : RowIds.columns(
                MetadataColumns.ROW_ID.name(), MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name());
  }

  @Override
  public TableVersion base() {
    return version;
  }

  @Override
  public long targetBytes() {
    return usual.layout().fileBytes();
  }

  @Override
  public List<Layout.SortOrder> order() {
    return usual.layout().order();
  }

  @Override
  public List<FileGroup> groups() throws IOException {
    List<FileScanTask> all = tasks();
    Map<String, Long> sharers =
        all.stream()
            .flatMap(task -> task.deletes().stream())
            .collect(Collectors.groupingBy(IcebergVersion::idOf, Collectors.counting()));
    Map<Row, List<FileGroup.Member>> partitions = new LinkedHashMap<>();
    for (FileScanTask task : all) {
      requireRewritable(task);
      TableFile file = version.file(task);
      if (tasks.put(file.location(), task) != null) {
        // Iceberg takes a file out by its path, and so every copy of its rows.
        throw new UnsupportedException(
            "its file %s has been added to it twice; overwrite the table with its own rows first"
                .formatted(task.file().location()));
      }
      // Only reading a delete file would tell which data files its rows are in.
      long deleted =
          task.deletes().stream()
              .mapToLong(
                  deletes ->
                      Math.max(
                          1,
                          deletes.recordCount()
                              / requireNonNull(sharers.get(IcebergVersion.idOf(deletes)))))
              .sum();
      partitions
          .computeIfAbsent(file.partition(), partition -> new ArrayList<>())
          .add(
              new FileGroup.Member(
                  file, Math.min(deleted, Math.max(1, task.file().recordCount()))));
    }
    return partitions.values().stream()
        .map(members -> new FileGroup(FileGroup.Merging.ANY, members))
        .toList();
  }

  private void requireRewritable(FileScanTask task) {
    ContentFiles.requireReadable(task.file());
    task.deletes().forEach(ContentFiles::requireReadable);
    if (!rowIds.isEmpty() && task.file().format() != FileFormat.PARQUET) {
      throw new UnsupportedException(
          "it has row lineage and Avro files, whose rows Tarn cannot move with their ids; use an engine such as Spark");
    }
  }

  @Override
  public CompactionWrite begin(List<Layout.SortOrder> order) {
    return new Write(order);
  }

  @Override
  public long surplusMetadata() throws IOException {
    return Manifests.surplus(loaded.table()).size() + unusedDeletes();
  }

  @Override
  public boolean remembersRemovals() throws IOException {
    return Manifests.surplus(loaded.table()).stream().anyMatch(ManifestFile::hasDeletedFiles)
        || unusedDeletes() > 0;
  }

  private long unusedDeletes() throws IOException {
    return Manifests.unusedDeletes(loaded.table(), tasks()).size();
  }

  private List<FileScanTask> tasks() throws IOException {
    if (planned == null) {
      planned = version.tasks(Filter.ALL);
    }
    return planned;
  }

  @Override
  public OptionalLong compactMetadata(CommitLabel label) throws IOException {
    return replacements.compactManifests(label);
  }

  @Override
  public boolean bypassesCatalog() {
    return false;
  }

  private final class Write implements CompactionWrite {
    private final SortOrder recordedOrder;
    private final MergedFiles files;
    private final Map<Integer, AddedFiles> bySpec = new HashMap<>();
    private final List<FileScanTask> replaced = new ArrayList<>();
    private boolean committing;

    Write(List<Layout.SortOrder> order) {
      recordedOrder = order.equals(order()) ? metadata.sortOrder() : SortOrder.unsorted();
      files = new MergedFiles(usual, version.columns(), rowIds, order, targetBytes());
    }

    @Override
    public List<Column> columns() {
      return Stream.concat(version.columns().stream(), rowIds.stream()).toList();
    }

    @Override
    public Optional<FileSink> files() {
      return Optional.of(files);
    }

    @Override
    public List<Split> replace(List<TableFile> some) {
      List<FileScanTask> taken =
          some.stream().map(file -> requireNonNull(tasks.get(file.location()))).toList();
      replaced.addAll(taken);
      files.sendTo(
          bySpec.computeIfAbsent(
              taken.get(0).file().specId(),
              id -> new AddedFiles(loaded.table(), metadata, metadata.spec(id), recordedOrder)),
          some.get(0).partition());
      return taken.stream().map(this::split).toList();
    }

    private Split split(FileScanTask task) {
      if (task.file().format() != FileFormat.PARQUET) {
        return version.split(task);
      }
      Split.Parquet rows = version.byPosition(task);
      Map<Integer, ?> inherited = PartitionUtil.constantsMap(task);
      // A file from before the table had format version 3 may have got no ids yet.
      RowIds ids =
          !rowIds.isEmpty()
                  && inherited.get(RowIds.ID_FIELD) instanceof Long first
                  && inherited.get(RowIds.VERSION_FIELD) instanceof Long sequence
              ? new RowIds(first, sequence)
              : null;
      return new Split.Parquet(rows.file(), columns(), rows.match(), rows.constants(), ids);
    }

    @Override
    public long commit(CommitLabel label) throws IOException {
      committing = true;
      return replacements.replace(
          replaced,
          bySpec.values().stream().flatMap(added -> added.files().stream()).toList(),
          label);
    }

    @Override
    public boolean mayHaveLanded() {
      return committing && replacements.mayHaveLanded();
    }
  }
}
