package dev.tarn.engine.duckdb;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.stream.IntStream;

/** Spells names, constants and types in DuckDB's SQL. */
public final class Sql {
  /** What {@link String#strip} removes, for use inside a character class. */
  public static final String WHITESPACE =
      IntStream.rangeClosed(0, '\u3000')
          .filter(Character::isWhitespace)
          .mapToObj(character -> "\\x{" + Integer.toHexString(character) + "}")
          .collect(joining());

  public static final int MICROSECONDS = 6;
  public static final int NANOSECONDS = 9;

  private static final String FAILED_CHECK = "failed check: ";

  private Sql() {}

  /** Columns go by position, since DuckDB would not tell some names apart. */
  public static String column(int position) {
    return "c" + position;
  }

  public static String literal(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }

  public static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** DuckDB would rename one of two names that differ only in case. */
  public static void requireDistinct(List<Column> columns) throws Declined {
    if (columns.stream().map(column -> column.name().toLowerCase(Locale.ROOT)).distinct().count()
        < columns.size()) {
      throw new Declined("names differ only in case");
    }
  }

  public static String matches(String text, String pattern) {
    return "regexp_full_match(%s, %s)".formatted(text, literal(pattern));
  }

  /** A value, which fails the query where a condition is not true. */
  public static String checked(String value, String condition) {
    return checked(
        value,
        condition,
        "A stored value does not fit its column. 'tarn table read' says which it is.");
  }

  /**
   * The same, with the message to fail with. A cast fails here in place of {@code error()}, since
   * one volatile function has DuckDB plan a correlated subquery over a cross product.
   */
  public static String checked(String value, String condition, String message) {
    return "CASE WHEN CASE WHEN %s THEN true ELSE %s::BOOLEAN END THEN %s END"
        .formatted(condition, literal(FAILED_CHECK + message), value);
  }

  /** DuckDB's message, or the check's own if it is about one that has failed. */
  public static String unwrapped(String message) {
    return message.replaceFirst(
        "(?s)^Could not convert string '" + FAILED_CHECK + "(.*)' to BOOL.*", "$1");
  }

  /** The type that DuckDB writes to Parquet as the table formats want this one. */
  public static String type(Type type) throws Declined {
    return switch (type.kind()) {
      case BOOLEAN, FLOAT, DOUBLE, DECIMAL, DATE, UUID -> type.toString();
      case BYTE -> "TINYINT";
      case SHORT -> "SMALLINT";
      case INT -> "INTEGER";
      case LONG -> "BIGINT";
      case STRING, CHAR, VARCHAR -> "VARCHAR";
      case BINARY -> "BLOB";
      case TIME -> "TIME" + unit(type, MICROSECONDS);
      case TIMESTAMP -> "TIMESTAMPTZ" + unit(type, NANOSECONDS);
      case TIMESTAMP_NTZ -> "TIMESTAMP" + unit(type, NANOSECONDS);
      case ARRAY -> type(((Type.ArrayOf) type).element()) + "[]";
      case MAP ->
          "MAP(%s, %s)"
              .formatted(type(((Type.MapOf) type).key()), type(((Type.MapOf) type).value()));
      case STRUCT -> struct(((Type.Struct) type).fields());
      case NULL,
          FIXED,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new Declined("it lacks " + type);
    };
  }

  private static String struct(List<Column> fields) throws Declined {
    requireDistinct(fields);
    StringJoiner struct = new StringJoiner(", ", "STRUCT(", ")");
    for (Column field : fields) {
      struct.add(name(field.name()) + " " + type(field.type()));
    }
    return struct.toString();
  }

  private static String unit(Type type, int finest) throws Declined {
    int precision = ((Type.Temporal) type).precision();
    if (precision > finest) {
      throw new Declined("it lacks " + type);
    }
    return precision > MICROSECONDS ? "_NS" : "";
  }
}
