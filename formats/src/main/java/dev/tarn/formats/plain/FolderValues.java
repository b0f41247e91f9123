package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.values.PartitionText;
import dev.tarn.formats.values.RowCheck;
import dev.tarn.formats.values.RowSource;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns that have one value throughout a folder, by their position. */
public record FolderValues(List<Column> columns, Map<Integer, @Nullable Object> constants) {
  /**
   * What some folders' names give.
   *
   * @throws InvalidArgumentException if a text is no value of its column
   */
  public static FolderValues of(
      List<Column> columns, Map<String, @Nullable String> texts, String folder) {
    Map<Integer, @Nullable Object> constants = new LinkedHashMap<>();
    texts.forEach(
        (name, text) -> {
          int position = InferredColumns.indexOf(columns, name);
          if (position >= 0) {
            constants.put(
                position, text == null ? null : parse(folder, columns.get(position), text));
          }
        });
    return new FolderValues(columns, constants);
  }

  /** What the folders on a relative path give, as far as no convention could read it otherwise. */
  public static FolderValues plainlySpelled(List<Column> columns, Path file) {
    Map<String, @Nullable String> texts = Map.of();
    for (int i = 0; i < file.getNameCount() - 1; i++) {
      texts = PlainFile.with(texts, file.getName(i).toString());
    }
    Map<String, @Nullable String> plain = new LinkedHashMap<>();
    texts.forEach(
        (name, text) -> {
          int position = InferredColumns.indexOf(columns, name);
          if (position >= 0 && (text == null || isPlain(columns.get(position), text))) {
            plain.put(name, text);
          }
        });
    return of(columns, plain, file.toString());
  }

  /** For a filter that is {@link Filter#fitted}. */
  public boolean mayMatch(Filter filter) {
    return filter.mayMatch(FileStatistics.ofConstants(columns, constants));
  }

  public TableFile file(Location location, long size) {
    return new TableFile(
        location,
        size,
        Row.of(constants.values().toArray()),
        FileStatistics.UNKNOWN.with(columns, constants),
        null);
  }

  public Split parquet(PlainFile file) {
    return new Split.Parquet(
        file(file.path().location(), file.size()), columns, FieldMatch.LOOSE, constants);
  }

  /** A decoder that gives these values, and asks {@code stored} for the other columns. */
  public Split.Decoder around(Split.Decoder stored) {
    return positions -> {
      RowSource rows =
          stored.open(positions.stream().filter(i -> !constants.containsKey(i)).toList());
      return constants.isEmpty() ? rows : new Joined(rows, positions, constants);
    };
  }

  private static boolean isPlain(Column column, String text) {
    try {
      Object value = PartitionText.parse(column.type(), text);
      return (value.toString().equals(text) || (value instanceof Number && text.matches("\\d+")))
          && Row.of(value).equals(new RowCheck(List.of(column)).conform(Row.of(value)));
    } catch (IllegalArgumentException
        | InvalidArgumentException
        | DateTimeException
        | ArithmeticException e) {
      return false;
    }
  }

  private static Object parse(String folder, Column column, String text) {
    try {
      return PartitionText.parse(column.type(), text);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new InvalidArgumentException(
          "%s gives column %s the value '%s', which is no %s"
              .formatted(folder, column.quotedName(), text, column.type()),
          e);
    }
  }

  private record Joined(
      RowSource rows, List<Integer> positions, Map<Integer, @Nullable Object> constants)
      implements RowSource {
    @Override
    public @Nullable Row read() throws IOException {
      Row row = rows.read();
      if (row == null) {
        return null;
      }
      @Nullable Object[] values = new Object[positions.size()];
      int next = 0;
      for (int i = 0; i < values.length; i++) {
        Integer position = positions.get(i);
        values[i] = constants.containsKey(position) ? constants.get(position) : row.get(next++);
      }
      return Row.of(values);
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
