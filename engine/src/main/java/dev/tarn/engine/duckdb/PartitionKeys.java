package dev.tarn.engine.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.engine.value.ValueParser;
import dev.tarn.formats.table.FileLayout;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells DuckDB which rows share a partition. A key is the text of a value that stands for its
 * partition, such as the first moment of a month. The table's format is then shown a row of such
 * values, and so names each partition by its own rules.
 */
final class PartitionKeys {
  static final Set<String> PERIODS = Set.of("year", "month", "day", "hour");

  /** Keeps every value apart from DuckDB's own words for null. */
  private static final String PREFIX = "v";

  private final List<Column> columns;
  private final Map<Integer, String> keys = new LinkedHashMap<>();

  PartitionKeys(List<Column> columns, FileLayout layout) throws Declined {
    this.columns = columns;
    List<String> names = columns.stream().map(Column::name).toList();
    for (Expression term : layout.partitioning()) {
      String period =
          term instanceof Expression.Call call && PERIODS.contains(call.function())
              ? call.function()
              : null;
      Expression source = period == null ? term : ((Expression.Call) term).arguments().get(0);
      int position =
          source instanceof Expression.Field field && field.path().size() == 1
              ? names.indexOf(field.path().get(0))
              : -1;
      if (position < 0
          || keys.put(
                  position,
                  TextValues.of(Sql.column(position), columns.get(position).type(), period))
              != null) {
        throw new Declined("only the table's format can partition by " + term);
      }
    }
    if (layout.stored().stream()
        .anyMatch(column -> column.name().regionMatches(true, 0, "tarn_", 0, 5))) {
      throw new Declined("a column has a reserved name");
    }
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  /** What a query selects after the columns of the files. */
  String values() {
    return keys.entrySet().stream()
        .map(
            key ->
                ", coalesce('%s' || %s, 'none') AS %s"
                    .formatted(PREFIX, key.getValue(), name(key.getKey())))
        .collect(joining());
  }

  /** What follows the other options of a {@code COPY}. */
  String option() {
    return isEmpty()
        ? ""
        : keys.keySet().stream()
            .map(PartitionKeys::name)
            .collect(joining(", ", ", PARTITION_BY (", ")"));
  }

  /** A row of the partition that has these keys. */
  Row sample(Map<?, ?> texts) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int position : keys.keySet()) {
      String text = (String) requireNonNull(texts.get(name(position)));
      values[position] =
          text.startsWith(PREFIX)
              ? ValueParser.parse(text.substring(PREFIX.length()), columns.get(position).type())
              : null;
    }
    return Row.of(values);
  }

  private static String name(int position) {
    return "tarn_" + position;
  }
}
