package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.formats.iceberg.TypeReader;
import dev.tarn.formats.rows.FileByFileReader;
import dev.tarn.formats.rows.RowSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** The rows of a snapshot, one data file at a time. */
final class IcebergScan {
  /** People expect rows in the order they were appended in. */
  private static final Comparator<FileScanTask> OLDEST_FIRST =
      Comparator.<FileScanTask>comparingLong(
              task -> Objects.requireNonNullElse(task.file().dataSequenceNumber(), 0L))
          .thenComparing(task -> task.file().location());

  private final Types.StructType wanted;
  private final RecordFiles files;
  private final Deletes deletes;

  private IcebergScan(Table table, Schema schema, Types.StructType wanted) {
    this.wanted = wanted;
    this.files = new RecordFiles(table);
    this.deletes = new Deletes(files, schema, table.schemas().values());
  }

  static RowReader read(String attempt, Table table, Selection selection) throws IOException {
    Long version = selection.version();
    if (version != null && table.snapshot(version) == null) {
      throw new InvalidArgumentException(
          "it has no snapshot %s; its history lists those that it has".formatted(version));
    }
    Schema schema =
        version == null ? table.schema() : SnapshotUtil.schemaFor(table, version.longValue());
    Types.StructType wanted =
        Types.StructType.of(
            selection.positionsAmong(TypeReader.columns(schema.asStruct())).stream()
                .map(schema.columns()::get)
                .toList());
    IcebergScan scan = new IcebergScan(table, schema, wanted);
    return new FileByFileReader<>(
        attempt,
        TypeReader.columns(wanted),
        plan(version == null ? table.newScan() : table.newScan().useSnapshot(version)),
        task -> scan.new OpenFile(task));
  }

  private static List<FileScanTask> plan(TableScan scan) throws IOException {
    List<FileScanTask> tasks = new ArrayList<>();
    try (CloseableIterable<FileScanTask> planned = scan.planFiles()) {
      planned.forEach(tasks::add);
    }
    for (FileScanTask task : tasks) {
      RecordFiles.requireReadable(task.file());
      task.deletes().forEach(RecordFiles::requireReadable);
    }
    tasks.sort(OLDEST_FIRST);
    return tasks;
  }

  /** A data file, joined with its partition's values and without its deleted rows. */
  private final class OpenFile implements RowSource {
    private final DataFile file;
    private final Map<Integer, @Nullable Object> constants = new HashMap<>();
    private final Deletes.Test deleted;
    private final Function<StructLike, Row> rows;
    private final CloseableIterable<StructLike> opened;
    private final Iterator<StructLike> records;
    private long position;

    OpenFile(FileScanTask task) {
      file = task.file();
      // Files that were imported from a partitioned folder lack the partition's columns.
      Map<Integer, ?> partition = PartitionUtil.constantsMap(task);
      List<Types.NestedField> fields = new ArrayList<>();
      for (Types.NestedField field : deletes.withFieldsToTest(wanted, task.deletes()).fields()) {
        boolean constant = partition.containsKey(field.fieldId());
        if (constant) {
          constants.put(fields.size(), partition.get(field.fieldId()));
        }
        fields.add(constant ? field.asOptional() : field);
      }
      Types.StructType read = Types.StructType.of(fields);
      deleted = deletes.of(task, read);
      rows = RowsFromRecords.of(read, wanted);
      try {
        opened = files.open(file, new Schema(fields));
        records = opened.iterator();
      } catch (RuntimeException e) {
        throw files.unreadable(file, e);
      }
    }

    @Override
    public @Nullable Row read() {
      try {

        while (records.hasNext()) {
          StructLike record = records.next();
          constants.forEach(record::set);
          if (!deleted.test(position++, record)) {
            return rows.apply(record);
          }
        }
        return null;
      } catch (RuntimeException e) {
        throw files.unreadable(file, e);
      }
    }

    @Override
    public void close() throws IOException {
      opened.close();
    }
  }
}
