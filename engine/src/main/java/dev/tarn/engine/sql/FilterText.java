package dev.tarn.engine.sql;

import dev.tarn.api.type.Column;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.value.ValueText;
import dev.tarn.formats.table.Filter;
import java.time.temporal.Temporal;
import java.util.List;

/** A filter in SQL, over columns that are named by position. It cannot fail on any row. */
record FilterText(List<Column> columns) implements Filter.Translation<String> {
  @Override
  public String and(List<String> parts) {
    return parts.isEmpty() ? "true" : "(" + String.join(" AND ", parts) + ")";
  }

  @Override
  public String or(List<String> parts) {
    return parts.isEmpty() ? "false" : "(" + String.join(" OR ", parts) + ")";
  }

  @Override
  public String isNull(String column, boolean wanted) {
    return Sql.column(position(column)) + (wanted ? " IS NULL" : " IS NOT NULL");
  }

  @Override
  public String compare(String column, Filter.Operator operator, Object value) {
    int position = position(column);
    String text = ValueText.text(value, columns.get(position).type());
    // Java and DuckDB spell years that do not have four digits differently.
    if (text.contains("\0") || (value instanceof Temporal && text.matches("([+-]|0000).*"))) {
      return "true";
    }
    String sign =
        switch (operator) {
          case LESS -> "<";
          case AT_MOST -> "<=";
          case EQUAL -> "=";
          case AT_LEAST -> ">=";
          case GREATER -> ">";
        };
    return "%s %s CAST(%s AS %s)"
        .formatted(
            Sql.column(position),
            sign,
            Sql.literal(text),
            SourceTypes.sql(columns.get(position).type()));
  }

  private int position(String column) {
    return columns.stream().map(Column::name).toList().indexOf(column);
  }
}
