package dev.tarn.cli.output;

import static dev.tarn.engine.value.Quantities.count;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.cli.console.Console;
import dev.tarn.engine.value.ValueText;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints a row for each analyzed column. What all share is a remark, and for programs repeated. */
public record StatisticsPrinter(Console console, OutputFormat format) {
  private static final int SHARED = 3;
  private static final List<Column> COLUMNS =
      List.of(
          Column.of("column", Type.STRING),
          Column.of("nulls", Type.LONG),
          Column.of("distinct", Type.LONG),
          Column.of("min", Type.STRING),
          Column.of("max", Type.STRING),
          Column.of("average_length", Type.LONG),
          Column.of("max_length", Type.LONG),
          Column.of("rows", Type.LONG),
          Column.of("version", Type.LONG),
          Column.of("stale", Type.BOOLEAN));

  public void print(Name table, @Nullable TableStatistics statistics) {
    int shown = COLUMNS.size() - (format == OutputFormat.TABLE ? SHARED : 0);
    List<Row> rows = List.of();
    if (statistics == null) {
      console.remark(
          "%s has no statistics. 'tarn table analyze' computes them.".formatted(table.display()));
    } else {
      console.remark(summary(statistics));
      rows =
          statistics.columns().stream()
              .map(column -> Row.of(Arrays.copyOf(values(column, statistics), shown)))
              .toList();
    }
    new RowPrinter(console, format, /* exact= */ true)
        .print(COLUMNS.subList(0, shown), rows, false);
  }

  private static String summary(TableStatistics statistics) {
    Long rows = statistics.rows();
    return "These are the statistics of version %s%s.%s"
        .formatted(
            statistics.version(),
            rows == null ? "" : ", with " + count(rows, "row"),
            statistics.stale() ? " The table has changed since, so they are stale." : "");
  }

  private static @Nullable Object[] values(ColumnStatistics column, TableStatistics table) {
    return new @Nullable Object[] {
      column.name(),
      column.nulls(),
      column.distinct(),
      text(column.min(), column.type()),
      text(column.max(), column.type()),
      column.averageLength(),
      column.maxLength(),
      table.rows(),
      table.version(),
      table.stale()
    };
  }

  private static @Nullable String text(@Nullable Object value, Type type) {
    return value == null ? null : ValueText.text(value, type);
  }
}
