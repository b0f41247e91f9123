package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.rows.Row;
import dev.tarn.formats.values.RowSource;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a data file that is Avro or has equality deletes, joined with its partition's values.
 */
final class TaskRows implements RowSource {
  private final ContentFiles files;
  private final FileScanTask task;
  private final Types.StructType read;
  private final Map<Integer, ?> partition;
  private final long[] deletedPositions;
  private final Predicate<Row> deleted;
  private final UnaryOperator<Row> wanted;
  private final RowSource rows;
  private long position;

  TaskRows(ContentFiles files, DeletedRows deletes, FileScanTask task, Types.StructType wanted) {
    this.files = files;
    this.task = task;
    // Files that were imported from a partitioned folder lack the partition's columns.
    this.partition = PartitionUtil.constantsMap(task);
    this.read =
        Types.StructType.of(
            deletes.withFieldsToTest(wanted, task.deletes()).fields().stream()
                .map(field -> partition.containsKey(field.fieldId()) ? field.asOptional() : field)
                .toList());
    this.deletedPositions = deletes.positions(task);
    this.deleted = deletes.byValue(task, read);
    this.wanted = Projection.of(read, wanted);
    try {
      this.rows = files.open(task.file(), read);
    } catch (IOException | RuntimeException e) {
      throw files.unreadable(task.file(), e);
    }
  }

  /** The positions of all the file's deleted rows, ascending. It reads the fields to test. */
  static long[] deletedPositions(ContentFiles files, DeletedRows deletes, FileScanTask task)
      throws IOException {
    LongStream.Builder positions = LongStream.builder();
    try (TaskRows live = new TaskRows(files, deletes, task, Types.StructType.of())) {
      long next = 0;
      while (live.read() != null) {
        LongStream.range(next, live.position - 1).forEach(positions);
        next = live.position;
      }
      LongStream.range(next, live.position).forEach(positions);
    }
    return positions.build().toArray();
  }

  @Override
  public @Nullable Row read() {
    try {
      for (Row stored = rows.read(); stored != null; stored = rows.read()) {
        Row row = withPartition(stored);
        if (Arrays.binarySearch(deletedPositions, position++) < 0 && !deleted.test(row)) {
          return wanted.apply(row);
        }
      }
      return null;
    } catch (IOException | RuntimeException e) {
      throw files.unreadable(task.file(), e);
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private Row withPartition(Row stored) {
    @Nullable Object[] values = new Object[stored.size()];
    for (int i = 0; i < values.length; i++) {
      Types.NestedField field = read.fields().get(i);
      values[i] =
          partition.containsKey(field.fieldId())
              ? IcebergValues.external(field.type(), partition.get(field.fieldId()))
              : stored.get(i);
    }
    return Row.of(values);
  }
}
