package dev.tarn.formats.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.RowCheck;
import java.util.List;
import java.util.UUID;

/** See {@link Filter#fitted}. */
record FilterFitting(List<Column> columns) implements Filter.Translation<Filter> {
  @Override
  public Filter and(List<Filter> parts) {
    return new Filter.And(parts);
  }

  @Override
  public Filter or(List<Filter> parts) {
    return new Filter.Or(parts);
  }

  @Override
  public Filter isNull(String column, boolean wanted) {
    return new Filter.IsNull(find(column).name(), wanted);
  }

  @Override
  public Filter compare(String name, Filter.Operator operator, Object value) {
    Column column = find(name);
    if (column.type().kind() == Type.Kind.CHAR) {
      // Some writers pad it and others do not.
      return new Filter.IsNull(name, false);
    }
    try {
      Row stored = new RowCheck(List.of(column)).conform(Row.of(value));
      return new Filter.Compare(name, operator, requireNonNull(stored.get(0)));
    } catch (InvalidArgumentException | UnsupportedException misfit) {
      return new Filter.IsNull(name, false);
    }
  }

  @Override
  public Filter compareFloating(String name, Filter.Operator operator, Number value) {
    return compare(name, operator, value);
  }

  @Override
  public Filter compareUuid(String name, Filter.Operator operator, UUID value) {
    return compare(name, operator, value);
  }

  private Column find(String name) {
    return Selection.ALL.withColumns(List.of(name)).columnsAmong(columns).get(0);
  }
}
