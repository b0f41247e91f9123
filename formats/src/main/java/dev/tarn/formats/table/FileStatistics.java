package dev.tarn.formats.table;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.FooterValues;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file's rows without reading them.
 *
 * @param rows null if nobody counted them
 * @param columns by the names that lead to a column, or to a field of a struct in one
 */
public record FileStatistics(@Nullable Long rows, Map<List<String>, Values> columns) {
  public static final FileStatistics UNKNOWN = new FileStatistics(null, Map.of());

  /**
   * No value is below {@code lower} or above {@code upper}, but perhaps NaN. Null is unknown.
   *
   * @param coverNan whether the bounds of a floating number hold for NaN too, as the greatest value
   */
  public record Values(
      @Nullable Object lower, @Nullable Object upper, @Nullable Long nulls, boolean coverNan) {
    public static final Values UNKNOWN = new Values(null, null, null);

    public Values(@Nullable Object lower, @Nullable Object upper, @Nullable Long nulls) {
      this(lower, upper, nulls, false);
    }
  }

  public Values of(String column) {
    return columns.getOrDefault(List.of(column), Values.UNKNOWN);
  }

  /** These, and what follows from some columns having one value throughout, by their position. */
  public FileStatistics with(List<Column> all, Map<Integer, @Nullable Object> constants) {
    Map<List<String>, Values> values = new HashMap<>(columns);
    constants.forEach(
        (position, value) ->
            values.put(
                List.of(all.get(position).name()),
                new Values(
                    value,
                    value,
                    value == null ? rows : Long.valueOf(0),
                    value instanceof Float || value instanceof Double)));
    return new FileStatistics(rows, values);
  }

  /** Stands for any rows in which some columns have these values. */
  public static FileStatistics ofConstants(
      List<Column> all, Map<Integer, @Nullable Object> constants) {
    // With no count of rows, a constant null would not be known to fill them.
    return new FileStatistics(1L, Map.of()).with(all, constants);
  }

  /** What the footer of a file that has these columns says. A column with a NaN has no bounds. */
  public static FileStatistics of(ParquetMetadata footer, List<Column> columns) {
    Map<List<String>, Values> values = new LinkedHashMap<>();
    collect(new FooterValues(footer), List.of(), columns, values);
    return new FileStatistics(
        footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum(), values);
  }

  private static void collect(
      FooterValues footer,
      List<String> parent,
      List<Column> fields,
      Map<List<String>, Values> values) {
    for (Column field : fields) {
      List<String> path = Stream.concat(parent.stream(), Stream.of(field.name())).toList();
      if (field.type() instanceof Type.Struct struct) {
        collect(footer, path, struct.fields(), values);
      } else {
        List<Object> bounds = footer.bounds(path, field.type());
        values.put(
            path,
            new Values(
                bounds.isEmpty() ? null : bounds.get(0),
                bounds.isEmpty() ? null : bounds.get(1),
                footer.nulls(path)));
      }
    }
  }
}
