package dev.tarn.formats.delta;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Ways to compare columns. */
final class Columns {
  private Columns() {}

  /** A name as Delta compares it: without regard to case. */
  static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  static Map<String, Column> byFoldedName(List<Column> columns) {
    Map<String, Column> byName = new HashMap<>();
    columns.forEach(column -> byName.putIfAbsent(fold(column.name()), column));
    return byName;
  }

  /** A column without its ids and spelling, at any depth. */
  static Column meaning(Column column) {
    return column.withId(Column.NO_ID).withType(rebuild(column.type(), Columns::meaning));
  }

  /** Only the names, types and nullability of columns, at any depth: what a row has to fit. */
  static List<Column> shape(List<Column> columns) {
    return columns.stream().map(Columns::shape).toList();
  }

  private static Column shape(Column column) {
    return Column.of(column.name(), rebuild(column.type(), Columns::shape))
        .withNullable(column.nullable());
  }

  private static Type rebuild(Type type, UnaryOperator<Column> field) {
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(struct.fields().stream().map(field).toList());
    }
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(Column.NO_ID, rebuild(array.element(), field), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          Column.NO_ID,
          rebuild(map.key(), field),
          Column.NO_ID,
          rebuild(map.value(), field),
          map.valueContainsNull());
    }
    return type;
  }
}
