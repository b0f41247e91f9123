package dev.tarn.engine.change;

import com.google.common.collect.Sets;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Relation;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.Execution;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.engine.value.BadValueException;
import dev.tarn.engine.value.ValueParser;
import dev.tarn.formats.table.Filter;
import java.util.Set;

/** Passes over the files whose keys lie outside the range of some rows' keys. */
final class KeyRange {
  private static final Set<Type.Kind> ORDERED =
      Sets.immutableEnumSet(
          Type.Kind.STRING, Type.Kind.DATE, Type.Kind.TIMESTAMP, Type.Kind.TIMESTAMP_NTZ);

  private KeyRange() {}

  /** Passes at least the rows in which a table's column equals one of a relation's values. */
  static Filter of(Execution execution, Relation rows, int position, Column column) {
    Type type = rows.columns().get(position).type();
    if (!(isExact(type) && isExact(column.type()))
        && !(ORDERED.contains(type.kind()) && type.equals(column.type()))) {
      return Filter.ALL;
    }
    String bounds =
        "SELECT min(%1$s)::VARCHAR, max(%1$s)::VARCHAR FROM (%2$s)"
            .formatted(Sql.column(position), rows.sql());
    return execution
        .run(
            QueryText.join(bounds),
            row ->
                row.getString(1) == null
                    ? Filter.NONE
                    : Filter.and(
                        bound(column, Filter.Operator.AT_LEAST, row.getString(1)),
                        bound(column, Filter.Operator.AT_MOST, row.getString(2))))
        .get(0);
  }

  private static Filter bound(Column column, Filter.Operator operator, String text) {
    try {
      Object value =
          column.type().equals(Type.STRING) ? text : ValueParser.parse(text, column.type());
      return new Filter.Compare(column.name(), operator, value);
    } catch (BadValueException e) {
      // The column cannot hold it.
      return Filter.ALL;
    }
  }

  private static boolean isExact(Type type) {
    return Assignment.WHOLE.contains(type.kind()) || type instanceof Type.Decimal;
  }
}
