package dev.tarn.providers.postgresql;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's types, as its function {@code format_type} spells them. */
final class PostgresTypes {
  private static final Map<String, Type> PLAIN =
      Map.of(
          "boolean", Type.BOOLEAN,
          "smallint", Type.SHORT,
          "integer", Type.INT,
          "bigint", Type.LONG,
          "real", Type.FLOAT,
          "double precision", Type.DOUBLE,
          "date", Type.DATE,
          "text", Type.STRING,
          "bytea", Type.BINARY,
          "uuid", Type.UUID);
  private static final Pattern DECIMAL = Pattern.compile("numeric\\((\\d+),(\\d+)\\)");
  private static final Pattern SIZED = Pattern.compile("character( varying)?\\((\\d+)\\)");
  private static final Pattern TEMPORAL =
      Pattern.compile("(time|timestamp)(?:\\((\\d)\\))? (with|without) time zone");

  /** One type's name, with no room for a constraint or another column after it. */
  private static final Pattern EXTERNAL =
      Pattern.compile(
          "(?i)(\\w+|\"[^\"]+\")(\\.(\\w+|\"[^\"]+\"))?( (varying|precision|year|month|day|hour|minute|second|to)){0,3}"
              + " ?(\\([\\w, -]+\\))?( with(out)? time zone)?(\\[]){0,6}");

  private static final int MICROSECONDS = 6;

  private PostgresTypes() {}

  /** What has no type of Tarn's is an external one. */
  static Type read(String text) {
    if (text.endsWith("[]")) {
      return Type.array(read(text.substring(0, text.length() - 2)));
    }
    Matcher decimal = DECIMAL.matcher(text);
    if (decimal.matches()) {
      int precision = Integer.parseInt(decimal.group(1));
      int scale = Integer.parseInt(decimal.group(2));
      if (precision <= Type.Decimal.MAX_PRECISION && scale <= precision) {
        return Type.decimal(precision, scale);
      }
    }
    Matcher sized = SIZED.matcher(text);
    if (sized.matches()) {
      return new Type.Sized(
          sized.group(1) == null ? Type.Kind.CHAR : Type.Kind.VARCHAR,
          Integer.parseInt(sized.group(2)));
    }
    Matcher temporal = TEMPORAL.matcher(text);
    if (temporal.matches()) {
      int precision =
          temporal.group(2) == null ? MICROSECONDS : Integer.parseInt(temporal.group(2));
      boolean zoned = temporal.group(3).equals("with");
      if (temporal.group(1).equals("timestamp")) {
        return new Type.Temporal(zoned ? Type.Kind.TIMESTAMP : Type.Kind.TIMESTAMP_NTZ, precision);
      }
      if (!zoned) {
        return new Type.Temporal(Type.Kind.TIME, precision);
      }
    }
    return text.equals("character varying")
        ? Type.STRING
        : PLAIN.getOrDefault(text, new Type.Opaque(Type.Kind.EXTERNAL, text));
  }

  static String write(Type type, String column) {
    if (type instanceof Type.Decimal decimal) {
      return "numeric(%s,%s)".formatted(decimal.precision(), decimal.scale());
    }
    if (type instanceof Type.Sized && type.kind() != Type.Kind.FIXED) {
      return type.toString();
    }
    if (type instanceof Type.Temporal temporal && temporal.precision() <= MICROSECONDS) {
      return "%s(%s) %s time zone"
          .formatted(
              type.kind() == Type.Kind.TIME ? "time" : "timestamp",
              temporal.precision(),
              type.kind() == Type.Kind.TIMESTAMP ? "with" : "without");
    }
    // PostgreSQL has neither arrays of arrays as a type, nor elements that must not be null.
    if (type instanceof Type.ArrayOf array
        && array.containsNull()
        && !(array.element() instanceof Type.ArrayOf)) {
      return write(array.element(), column) + "[]";
    }
    if (type instanceof Type.Opaque opaque
        && type.kind() == Type.Kind.EXTERNAL
        && EXTERNAL.matcher(opaque.text()).matches()
        && !opaque.text().contains("--")) {
      return opaque.text();
    }
    return PLAIN.entrySet().stream()
        .filter(plain -> plain.getValue().equals(type))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "PostgreSQL cannot hold the column '%s': it has no type %s. Give one of its own as an external type."
                        .formatted(column, type)));
  }
}
