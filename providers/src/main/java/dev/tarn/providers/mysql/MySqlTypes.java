package dev.tarn.providers.mysql;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MySQL's types. */
final class MySqlTypes {
  private static final Map<String, Type> PLAIN =
      Map.ofEntries(
          Map.entry("bit", Type.BOOLEAN),
          Map.entry("tinyint", Type.BYTE),
          Map.entry("smallint", Type.SHORT),
          Map.entry("int", Type.INT),
          Map.entry("bigint", Type.LONG),
          Map.entry("tinyint unsigned", new Type.Simple(Type.Kind.UNSIGNED_BYTE)),
          Map.entry("smallint unsigned", new Type.Simple(Type.Kind.UNSIGNED_SHORT)),
          Map.entry("int unsigned", new Type.Simple(Type.Kind.UNSIGNED_INT)),
          Map.entry("bigint unsigned", new Type.Simple(Type.Kind.UNSIGNED_LONG)),
          Map.entry("float", Type.FLOAT),
          Map.entry("double", Type.DOUBLE),
          Map.entry("date", Type.DATE),
          Map.entry("text", Type.STRING),
          Map.entry("blob", Type.BINARY));
  private static final Map<String, Type.Kind> SIZED =
      Map.of("char", Type.Kind.CHAR, "varchar", Type.Kind.VARCHAR, "binary", Type.Kind.FIXED);
  private static final Map<String, Type.Kind> TEMPORAL =
      Map.of(
          "time",
          Type.Kind.TIME,
          "timestamp",
          Type.Kind.TIMESTAMP,
          "datetime",
          Type.Kind.TIMESTAMP_NTZ);
  private static final Pattern SHAPE =
      Pattern.compile("([a-z]+)(?:\\((\\d+)(?:,(\\d+))?\\))?( unsigned)?");

  /** One type's name, with no room for a constraint or another column after it. */
  private static final Pattern EXTERNAL =
      Pattern.compile("(?i)\\w+ ?(\\((?:[\\d, ]|'[^'\\\\]*+')++\\))?( unsigned)?( zerofill)?");

  private MySqlTypes() {}

  /** What has no type of Tarn's is an external one. */
  static Type read(String text) {
    Type external = new Type.Opaque(Type.Kind.EXTERNAL, text);
    Matcher shape = SHAPE.matcher(text);
    if (!shape.matches()) {
      return external;
    }
    String name = shape.group(1) + requireNonNullElse(shape.group(4), "");
    int size = Integer.parseInt(requireNonNullElse(shape.group(2), "0"));
    if (name.equals("decimal") && size <= Type.Decimal.MAX_PRECISION) {
      return Type.decimal(size, Integer.parseInt(requireNonNullElse(shape.group(3), "0")));
    }
    if (SIZED.containsKey(name) && size > 0) {
      return new Type.Sized(SIZED.get(name), size);
    }
    if (TEMPORAL.containsKey(name)) {
      return new Type.Temporal(TEMPORAL.get(name), size);
    }
    // BOOLEAN is stored as tinyint(1). Any other integer's size is only a width to print it in.
    if (text.equals("tinyint(1)")) {
      return Type.BOOLEAN;
    }
    return shape.group(3) != null || (name.equals("bit") && size > 1)
        ? external
        : PLAIN.getOrDefault(name, external);
  }

  static String write(Type type, String column) {
    if (type instanceof Type.Decimal) {
      return type.toString();
    }
    if (type instanceof Type.Sized sized) {
      return nameOf(SIZED, type.kind()).orElseThrow() + "(" + sized.length() + ")";
    }
    if (type instanceof Type.Temporal temporal) {
      return nameOf(TEMPORAL, type.kind()).orElseThrow() + "(" + temporal.precision() + ")";
    }
    if (type instanceof Type.Opaque opaque
        && type.kind() == Type.Kind.EXTERNAL
        && EXTERNAL.matcher(opaque.text()).matches()) {
      return opaque.text();
    }
    return nameOf(PLAIN, type)
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "MySQL cannot hold the column '%s': it has no type %s. Give one of its own as an external type."
                        .formatted(column, type)));
  }

  private static <T> Optional<String> nameOf(Map<String, T> names, T value) {
    return names.entrySet().stream()
        .filter(entry -> entry.getValue().equals(value))
        .map(Map.Entry::getKey)
        .findFirst();
  }
}
