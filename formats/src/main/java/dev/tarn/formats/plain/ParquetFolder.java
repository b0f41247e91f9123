package dev.tarn.formats.plain;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.values.PartitionText;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parquet files, each joined with the values of the folders above it. */
final class ParquetFolder implements TableVersion {
  private final List<PlainFile> files;
  private final List<Column> columns;

  /** With no columns declared, they are those of the files. */
  ParquetFolder(List<PlainFile> files, List<Column> declared) {
    this.files = files;
    this.columns = declared.isEmpty() ? InferredColumns.of(files) : declared;
  }

  @Override
  public List<Column> columns() {
    return columns;
  }

  @Override
  public List<TableFile> files(Filter filter) {
    return splits(filter).stream().flatMap(split -> split.files().stream()).toList();
  }

  @Override
  public List<Split> splits(Filter filter) {
    return files.stream()
        .map(this::split)
        .filter(split -> filter.mayMatch(split.file().statistics()))
        .<Split>map(split -> split)
        .toList();
  }

  private Split.Parquet split(PlainFile file) {
    Map<Integer, @Nullable Object> constants = new LinkedHashMap<>();
    file.partitions()
        .forEach(
            (name, text) -> {
              int position = InferredColumns.indexOf(columns, name);
              if (position >= 0) {
                constants.put(
                    position, text == null ? null : parse(file, columns.get(position), text));
              }
            });
    TableFile data =
        new TableFile(
            file.path().location(),
            file.size(),
            Row.of(constants.values().toArray()),
            FileStatistics.UNKNOWN.with(columns, constants),
            null);
    return new Split.Parquet(data, columns, FieldMatch.LOOSE, constants);
  }

  private static Object parse(PlainFile file, Column column, String text) {
    try {
      return PartitionText.parse(column.type(), text);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new InvalidArgumentException(
          "the folder of %s gives column %s the value '%s', which is no %s"
              .formatted(
                  file.path().location().display(), column.quotedName(), text, column.type()),
          e);
    }
  }
}
