package dev.tarn.engine.change;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.SourceTypes;
import dev.tarn.engine.value.ColumnDefaults;
import dev.tarn.engine.value.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Gives a value the type of its column, in SQL. DuckDB's own casts round and cut without a word, so
 * a value that would change fails the statement. Only FLOAT and DOUBLE take the nearest fraction.
 */
record Assignment(Name table, Column column) {
  static final Set<Type.Kind> WHOLE =
      Sets.immutableEnumSet(Type.Kind.BYTE, Type.Kind.SHORT, Type.Kind.INT, Type.Kind.LONG);

  /** What follows a time of day in text that names its zone. */
  private static final String ZONE = ":\\d\\d(\\.\\d*)?\\s*[-+A-Za-z]";

  /** DuckDB's isfinite does not take every kind of timestamp. */
  private static final String FINITE = "%s NOT IN ('infinity', '-infinity')";

  /** For a value of a query, which has one of {@link SourceTypes}. */
  String of(String value, Type type) {
    return SourceTypes.unpadded(
        value(value, type, column.type(), column.nullable()), column.type());
  }

  String ofNull() {
    return of("NULL::VARCHAR", Type.STRING);
  }

  /** The value where a statement gives none. It fails only if a row needs it. */
  String byDefault() {
    try {
      Object value = ColumnDefaults.of(column);
      return value == null
          ? ofNull()
          : of(Sql.literal(ValueText.text(value, column.type())), Type.STRING);
    } catch (InvalidArgumentException e) {
      return "error(%s)".formatted(Sql.literal(String.valueOf(e.getMessage())));
    }
  }

  private String value(String sql, Type from, Type to, boolean takesNull) {
    String value = value(sql, from, to);
    return takesNull
        ? value
        : "CASE WHEN %s IS NULL THEN error(%s) ELSE %s END"
            .formatted(
                sql,
                Sql.literal(
                    "The column %s of %s must %s null. Give it a value."
                        .formatted(
                            column.quotedName(),
                            table.display(),
                            to.equals(column.type()) ? "not be" : "not have that part")),
                value);
  }

  private String value(String sql, Type from, Type to) {
    // A lambda hides what has its name further out, and longer text lies further in.
    String item = "e" + sql.length();
    if (from instanceof Type.ArrayOf source && to instanceof Type.ArrayOf target) {
      String element = value(item, source.element(), target.element(), target.containsNull());
      return element.equals(item)
          ? sql
          : "list_transform(%s, lambda %s: %s)".formatted(sql, item, element);
    }
    if (from instanceof Type.MapOf source && to instanceof Type.MapOf target) {
      return "map_from_entries(list_transform(map_entries(%s), lambda %s: {'key': %s, 'value': %s}))"
          .formatted(
              sql,
              item,
              value(item + "['key']", source.key(), target.key()),
              value(
                  item + "['value']", source.value(), target.value(), target.valueContainsNull()));
    }
    if (from instanceof Type.Struct source && to instanceof Type.Struct target) {
      return struct(sql, source.fields(), target.fields());
    }
    String type = SourceTypes.sql(to);
    if (isNested(to)) {
      // A bare NULL has the type of text.
      return "CASE WHEN %s IS NULL THEN NULL::%s ELSE %s END".formatted(sql, type, misfit(sql));
    }
    boolean same = SourceTypes.sql(from).equals(type);
    String cast = same ? sql : "TRY_CAST(%s AS %s)".formatted(sql, type);
    List<String> conditions = new ArrayList<>(limits(cast, to));
    if (!same) {
      conditions.add(cast + " IS NOT NULL");
      conditions.add(
          from.equals(Type.STRING) ? spellsExactly(sql, cast, to) : keeps(sql, cast, from, to));
    }
    return conditions.isEmpty()
        ? sql
        : "CASE WHEN %s IS NULL OR (%s) THEN %s ELSE %s END"
            .formatted(sql, String.join(" AND ", conditions), cast, misfit(sql));
  }

  /** Fields go by name. Those of {@code (1, 'a')}, which have none of their own, go by position. */
  private String struct(String sql, List<Column> from, List<Column> to) {
    boolean unnamed =
        from.size() == to.size()
            && IntStream.range(0, from.size())
                .allMatch(i -> from.get(i).name().equals("v" + (i + 1)));
    List<String> names = to.stream().map(field -> Ascii.toLowerCase(field.name())).toList();
    List<String> given = from.stream().map(field -> Ascii.toLowerCase(field.name())).toList();
    if (unnamed && !names.containsAll(given)) {
      given = names;
    }
    for (String name : given) {
      if (!names.contains(name)) {
        throw new InvalidArgumentException(
            "The column %s of %s has no field '%s': it is %s."
                .formatted(column.quotedName(), table.display(), name, column.type()));
      }
    }
    StringJoiner fields = new StringJoiner(", ");
    for (int i = 0; i < to.size(); i++) {
      Column field = to.get(i);
      int found = given.indexOf(names.get(i));
      fields.add(
          Sql.name(field.name())
              + " := "
              + value(
                  found < 0
                      ? "NULL::VARCHAR"
                      : "struct_extract_at(%s, %s)".formatted(sql, found + 1),
                  found < 0 ? Type.STRING : from.get(found).type(),
                  field.type(),
                  field.nullable()));
    }
    return "CASE WHEN %s IS NOT NULL THEN struct_pack(%s) END".formatted(sql, fields);
  }

  /** Where a column's type holds less than DuckDB's for it. */
  private static List<String> limits(String value, Type type) {
    if (type instanceof Type.Sized sized) {
      return List.of(
          (type.kind() == Type.Kind.FIXED ? "octet_length(%s) = %s" : "length(%s) <= %s")
              .formatted(value, sized.length()));
    }
    if (type.equals(Type.DATE)) {
      return List.of(FINITE.formatted(value));
    }
    if (!(type instanceof Type.Temporal time)) {
      return List.of();
    }
    String finite =
        (type.kind() == Type.Kind.TIME ? "%s < TIME '24:00:00'" : FINITE).formatted(value);
    return time.precision() == Sql.MICROSECONDS || time.precision() == Sql.NANOSECONDS
        ? List.of(finite)
        : List.of(finite, hasDigits("CAST(%s AS VARCHAR)".formatted(value), time.precision()));
  }

  private static String spellsExactly(String text, String cast, Type to) {
    if (WHOLE.contains(to.kind()) || to instanceof Type.Decimal) {
      int scale = to instanceof Type.Decimal decimal ? decimal.scale() : 0;
      return Sql.matches(text, "\\s*[-+]?\\d*(\\.\\d{0,%s}0*)?\\s*".formatted(scale));
    }
    if (isFloating(to)) {
      return "(isfinite(%s) OR NOT regexp_matches(%s, '\\d'))".formatted(cast, text);
    }
    if (to.equals(Type.DATE)) {
      return "NOT regexp_matches(%s, '\\d:')".formatted(text);
    }
    if (!(to instanceof Type.Temporal time)) {
      return "true";
    }
    String digits = hasDigits(text, time.precision());
    return to.kind() == Type.Kind.TIMESTAMP
        ? digits
        : "%s AND NOT regexp_matches(%s, %s)"
            .formatted(digits, text, Sql.literal(to.kind() == Type.Kind.TIME ? ZONE + "|-" : ZONE));
  }

  private static String hasDigits(String text, int digits) {
    return "NOT regexp_matches(%s, '\\.\\d{%s}\\d*[1-9]')".formatted(text, digits);
  }

  private static String keeps(String sql, String cast, Type from, Type to) {
    boolean approximates = isFloating(to) && (isFloating(from) || from instanceof Type.Decimal);
    return approximates || SourceTypes.sql(to).equals("VARCHAR")
        ? "true"
        : "TRY_CAST(%s AS %s) = %s".formatted(cast, SourceTypes.sql(from), sql);
  }

  private static boolean isFloating(Type type) {
    return type.equals(Type.FLOAT) || type.equals(Type.DOUBLE);
  }

  static boolean isNested(Type type) {
    return type instanceof Type.ArrayOf
        || type instanceof Type.MapOf
        || type instanceof Type.Struct;
  }

  private String misfit(String sql) {
    return "error('The value ''' || left(CAST(%s AS VARCHAR), 80) || %s)"
        .formatted(
            sql,
            Sql.literal(
                "' does not fit the column %s of %s, which is %s. Nothing is rounded or cut unless the statement says so, as with round or CAST."
                    .formatted(column.quotedName(), table.display(), column.type())));
  }
}
