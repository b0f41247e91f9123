package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.partition.PartitionText;
import dev.tarn.formats.rows.Failures;
import dev.tarn.formats.rows.FileByFileReader;
import dev.tarn.formats.rows.RowSource;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a Parquet file, joined with the values of the folders above it. */
final class ParquetScan implements RowSource {
  private final ParquetFile path;
  private final int width;
  private final Map<Integer, @Nullable Object> partitions = new HashMap<>();
  private final int[] storedPositions;
  private final ParquetRowReader rows;

  private ParquetScan(PlainFile file, List<Column> columns) {
    path = file.path();
    width = columns.size();
    file.partitions()
        .forEach(
            (name, text) -> {
              int position = InferredColumns.indexOf(columns, name);
              if (position >= 0) {
                partitions.put(position, text == null ? null : parse(columns.get(position), text));
              }
            });
    storedPositions = IntStream.range(0, width).filter(i -> !partitions.containsKey(i)).toArray();
    List<Column> stored = IntStream.of(storedPositions).mapToObj(columns::get).toList();
    try {
      rows = ParquetRowReader.open(path, withEveryDigit(stored), ParquetRowReader.Match.BY_NAME);
    } catch (IOException | RuntimeException e) {
      throw unreadable(path, e);
    }
  }

  static RowReader read(String attempt, List<PlainFile> files, List<Column> columns) {

    return new FileByFileReader<>(attempt, columns, files, file -> new ParquetScan(file, columns));
  }

  static TarnException unreadable(ParquetFile file, Exception cause) {
    return Failures.unreadable("file " + file.location().display(), file.isGone(), cause);
  }

  @Override
  public @Nullable Row read() {
    try {
      Row stored = rows.read();
      return stored == null || partitions.isEmpty() ? stored : withPartitions(stored);
    } catch (IOException | RuntimeException e) {
      throw unreadable(path, e);
    }
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }

  private Row withPartitions(Row stored) {
    @Nullable Object[] values = new Object[width];
    partitions.forEach(
        (position, value) -> values[position] = value instanceof byte[] b ? b.clone() : value);
    for (int i = 0; i < storedPositions.length; i++) {
      values[storedPositions[i]] = stored.get(i);
    }
    return Row.of(values);
  }

  private Object parse(Column column, String text) {
    try {
      return PartitionText.parse(column.type(), text);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new InvalidArgumentException(
          "the folder of %s gives column %s the value '%s', which is no %s"
              .formatted(path.location().display(), column.quotedName(), text, column.type()),
          e);
    }
  }

  /** The reader cuts a time to its column's precision, which no writer of these files kept to. */
  private static List<Column> withEveryDigit(List<Column> columns) {
    return columns.stream().map(column -> column.withType(withEveryDigit(column.type()))).toList();
  }

  private static Type withEveryDigit(Type type) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(withEveryDigit(struct.fields()));
    }
    if (type instanceof Type.ArrayOf array) {
      return Type.array(withEveryDigit(array.element()));
    }
    if (type instanceof Type.MapOf map) {
      return Type.map(withEveryDigit(map.key()), withEveryDigit(map.value()));
    }
    return type instanceof Type.Temporal ? new Type.Temporal(type.kind(), 9) : type;
  }
}
