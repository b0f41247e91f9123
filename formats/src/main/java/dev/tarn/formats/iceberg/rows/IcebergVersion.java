package dev.tarn.formats.iceberg.rows;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** A snapshot's files. */
final class IcebergVersion implements TableVersion {
  /** People expect rows in the order they were appended in. */
  private static final Comparator<FileScanTask> OLDEST_FIRST =
      Comparator.<FileScanTask>comparingLong(
              task -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
          .thenComparingLong(task -> requireNonNullElse(task.file().pos(), 0L))
          .thenComparing(task -> task.file().location());

  private final long number;
  private final TableScan scan;
  private final Schema schema;
  private final List<Column> columns;
  private final ContentFiles files;
  private final DeletedRows deletes;

  /** For null, the current snapshot with the current columns. */
  IcebergVersion(Table table, Storage storage, @Nullable AsOf asOf) {
    Snapshot snapshot = asOf == null ? table.currentSnapshot() : Snapshots.find(table, asOf);
    this.number = snapshot == null ? NONE : snapshot.snapshotId();
    if (asOf instanceof AsOf.Tag ref) {
      // A branch has the table's columns, and a tag those of its snapshot.
      this.scan = table.newScan().useRef(ref.name());
      this.schema = SnapshotUtil.schemaFor(table, ref.name());
    } else {
      this.scan = asOf == null ? table.newScan() : table.newScan().useSnapshot(number);
      this.schema = asOf == null ? table.schema() : SnapshotUtil.schemaFor(table, number);
    }
    this.columns = TypeReader.columns(schema.asStruct());
    this.files = new ContentFiles(table, storage, schema);
    this.deletes = new DeletedRows(files, schema, table.schemas().values());
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<TableFile> files(Filter filter) throws IOException {
    return plan(scan.includeColumnStats(), filter).stream().map(this::file).toList();
  }

  @Override
  public List<Split> splits(Filter filter) throws IOException {
    return tasks(filter).stream().map(this::split).toList();
  }

  @Override
  public OptionalLong fileCount() throws IOException {
    Snapshot snapshot = scan.snapshot();
    if (snapshot == null) {
      return OptionalLong.of(0);
    }
    long count = 0;
    for (ManifestFile manifest : snapshot.dataManifests(scan.table().io())) {
      if (manifest.addedFilesCount() == null || manifest.existingFilesCount() == null) {
        return TableVersion.super.fileCount();
      }
      count += manifest.addedFilesCount() + manifest.existingFilesCount();
    }
    return OptionalLong.of(count);
  }

  List<FileScanTask> tasks(Filter filter) throws IOException {
    return plan(scan, filter);
  }

  /**
   * Iceberg would leave out the equality deletes that the filter excludes, but all rows of a file
   * are read.
   */
  private List<FileScanTask> plan(TableScan whole, Filter filter) throws IOException {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned =
        whole
            .filter(Filter.fitted(filter, columns).translate(new IcebergFilters(schema)))
            .ignoreResiduals()
            .planFiles()) {
      planned.forEach(tasks::add);
    }
    tasks.sort(OLDEST_FIRST);
    return tasks;
  }

  Split split(FileScanTask task) {
    ContentFiles.requireReadable(task.file());
    task.deletes().forEach(ContentFiles::requireReadable);
    if (task.file().format() != FileFormat.PARQUET
        || task.deletes().stream()
            .anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)) {
      return new Split.Decoded(
          List.of(file(task)),
          positions ->
              new TaskRows(
                  files,
                  deletes,
                  task,
                  Types.StructType.of(positions.stream().map(schema.columns()::get).toList())));
    }
    return parquet(task, file(task));
  }

  /** A Parquet file as if all its rows were deleted by position, which may take a read of it. */
  Split.Parquet byPosition(FileScanTask task) {
    if (split(task) instanceof Split.Parquet plain) {
      return plain;
    }
    TableFile file = file(task);
    TableFile.Deletes all =
        new TableFile.Deletes(
            requireNonNull(file.deletes()).id(),
            () -> TaskRows.deletedPositions(files, deletes, task));
    return parquet(
        task,
        new TableFile(file.location(), file.size(), file.partition(), file.statistics(), all));
  }

  /** What tells a delete file or a vector from all others. */
  static String idOf(DeleteFile deletes) {
    return deletes.location() + "@" + deletes.contentOffset();
  }

  private Split.Parquet parquet(FileScanTask task, TableFile file) {
    // Files that were imported from a partitioned folder lack the partition's columns.
    Map<Integer, ?> partition = PartitionUtil.constantsMap(task);
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      Types.NestedField field = schema.columns().get(i);
      if (partition.containsKey(field.fieldId())) {
        constants.put(i, IcebergValues.external(field.type(), partition.get(field.fieldId())));
      }
    }
    return new Split.Parquet(file, columns, files.match(), constants);
  }

  TableFile file(FileScanTask task) {
    ContentFile<?> file = task.file();
    StructLike values = file.partition();
    String deleted =
        task.deletes().stream().map(IcebergVersion::idOf).sorted().collect(joining(" "));
    return new TableFile(
        Location.parseLiteral(file.location()),
        file.fileSizeInBytes(),
        // The same values may mean other things under another spec.
        Row.of(
            IntStream.rangeClosed(0, values.size())
                .mapToObj(
                    i -> i < values.size() ? values.get(i, Object.class) : (Object) file.specId())
                .toArray()),
        FileMetrics.read(file, schema),
        deleted.isEmpty() ? null : new TableFile.Deletes(deleted, () -> deletes.positions(task)));
  }
}
