package dev.tarn.engine.sql;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.Sql;
import java.util.List;
import java.util.Optional;

/** The types that a table's columns have in a query. */
public final class SourceTypes {
  private SourceTypes() {}

  /** The type of DuckDB's that holds all values of this one. Empty if there is none. */
  public static Optional<Type> readable(Type type) {
    Type wide = widened(type);
    try {
      var unused = Sql.type(wide);
      return Optional.of(wide);
    } catch (Declined e) {
      return Optional.empty();
    }
  }

  /** The same for a column that a query reads, which must have one. */
  public static Column required(Column column, String owner) {
    return Column.of(
        column.name(),
        readable(column.type())
            .orElseThrow(
                () ->
                    new UnsupportedException(
                        "The column '%s' of %s has the type %s, which a query cannot read. Leave it out, as with SELECT * EXCLUDE (%s)."
                            .formatted(
                                column.name(), owner, column.type(), Sql.name(column.name())))));
  }

  /** DuckDB's name for a column's type. A column that cannot be read may still be passed over. */
  public static String sql(Type type) {
    try {
      return Sql.type(widened(type));
    } catch (Declined e) {
      return "VARIANT";
    }
  }

  /**
   * A stored value as SQL is to see it. A CHAR's padding means nothing, and only some writers add
   * it, but DuckDB would compare it too.
   */
  public static String unpadded(String value, Type type) {
    return type.kind() == Type.Kind.CHAR ? "rtrim(%s, ' ')".formatted(value) : value;
  }

  private static Type widened(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return Type.array(widened(array.element()));
    }
    if (type instanceof Type.MapOf map) {
      return Type.map(widened(map.key()), widened(map.value()));
    }
    if (type instanceof Type.Struct struct) {
      return new Type.Struct(
          struct.fields().stream()
              .map(field -> Column.of(field.name(), widened(field.type())))
              .toList());
    }
    if (type instanceof Type.Temporal time && time.precision() <= Sql.NANOSECONDS) {
      return new Type.Temporal(
          time.kind(), time.precision() > Sql.MICROSECONDS ? Sql.NANOSECONDS : Sql.MICROSECONDS);
    }
    if (List.of(Type.Kind.CHAR, Type.Kind.VARCHAR, Type.Kind.NULL).contains(type.kind())) {
      return Type.STRING;
    }
    return type.kind() == Type.Kind.FIXED ? Type.BINARY : type;
  }
}
