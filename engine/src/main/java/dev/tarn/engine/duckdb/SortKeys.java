package dev.tarn.engine.duckdb;

import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.FileLayout;
import java.util.List;
import java.util.StringJoiner;

/** Tells DuckDB the order of the rows in each of a table's files. */
final class SortKeys {
  private SortKeys() {}

  /** What follows the other options of a {@code COPY}. */
  static String option(List<Column> columns, FileLayout layout) throws Declined {
    StringJoiner keys = new StringJoiner(", ", ", ORDER BY (", ")").setEmptyValue("");
    for (Layout.SortOrder order : layout.order()) {
      keys.add(
          key(order.term(), columns, layout)
              + (order.ascending() ? " ASC" : " DESC")
              + (order.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"));
    }
    return keys.toString();
  }

  private static String key(Expression term, List<Column> columns, FileLayout layout)
      throws Declined {
    if (term instanceof Expression.Call call && PartitionKeys.PERIODS.contains(call.function())) {
      return "date_trunc('%s', %s)"
          .formatted(call.function(), key(call.arguments().get(0), columns, layout));
    }
    int position =
        term instanceof Expression.Field field && field.path().size() == 1
            ? columns.stream().map(Column::name).toList().indexOf(field.path().get(0))
            : -1;
    // Formats differ on whether the halves of a UUID have a sign.
    if (!layout.positions().contains(position) || columns.get(position).type().equals(Type.UUID)) {
      throw new Declined("only the table's format can sort by " + term);
    }
    return Sql.name(layout.stored().get(position).name());
  }
}
