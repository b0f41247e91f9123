package dev.tarn.providers.hive;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.jspecify.annotations.Nullable;

/** Hive's names for types, and its columns. */
final class HiveTypes {
  private static final Map<String, Type> PLAIN =
      Map.ofEntries(
          Map.entry("void", Type.NULL),
          Map.entry("boolean", Type.BOOLEAN),
          Map.entry("tinyint", Type.BYTE),
          Map.entry("smallint", Type.SHORT),
          Map.entry("int", Type.INT),
          Map.entry("bigint", Type.LONG),
          Map.entry("float", Type.FLOAT),
          Map.entry("double", Type.DOUBLE),
          Map.entry("date", Type.DATE),
          Map.entry("timestamp", Type.TIMESTAMP_NTZ),
          Map.entry("timestamp with local time zone", Type.TIMESTAMP),
          Map.entry("interval_year_month", Type.INTERVAL_YEAR),
          Map.entry("interval_day_time", Type.INTERVAL_DAY),
          Map.entry("string", Type.STRING),
          Map.entry("binary", Type.BINARY));
  private static final Map<String, String> ALIASES =
      Map.of(
          "integer",
          "int",
          "double precision",
          "double",
          "real",
          "float",
          "varchar",
          "string",
          "varbinary",
          "binary",
          "decimal",
          "decimal(10,0)");
  private static final Pattern SIZED =
      Pattern.compile("(char|varchar|decimal)\\((\\d{1,9})(?:, *(\\d{1,2}))?\\)");
  private static final Pattern NESTED =
      Pattern.compile("(?is)(array|map|struct|uniontype)\\s*<(.*)>");
  private static final int MAX_DEPTH = 50;
  private static final int NANOSECONDS = 9;
  private static final int MAX_CHAR = 255;
  private static final int MAX_VARCHAR = 65535;

  private HiveTypes() {}

  static List<Column> columns(@Nullable List<FieldSchema> fields) {
    return requireNonNullElse(fields, List.<FieldSchema>of()).stream()
        .map(field -> Column.of(field.getName(), read(field.getType()), field.getComment()))
        .toList();
  }

  static List<FieldSchema> fields(List<Column> columns) {
    Set<String> names = new HashSet<>();
    List<FieldSchema> fields = new ArrayList<>();
    for (Column column : columns) {
      String name = column.name().toLowerCase(Locale.ROOT);
      if (!names.add(name)) {
        throw refusal(column.name(), "names have no case there, so another column has this one");
      }
      fields.add(new FieldSchema(name, write(column, column.name()), column.comment()));
    }
    return fields;
  }

  /** What has no type of Tarn's is an external one. */
  static Type read(@Nullable String text) {
    return read(requireNonNullElse(text, "void").strip(), 0);
  }

  private static Type read(String text, int depth) {
    String lower = text.toLowerCase(Locale.ROOT);
    String name = ALIASES.getOrDefault(lower, lower);
    Matcher sized = SIZED.matcher(name);
    Matcher nested = NESTED.matcher(text);
    try {
      if (sized.matches()) {
        int size = Integer.parseInt(sized.group(2));
        return switch (sized.group(1)) {
          case "char" -> new Type.Sized(Type.Kind.CHAR, size);
          case "varchar" -> new Type.Sized(Type.Kind.VARCHAR, size);
          default -> Type.decimal(size, Integer.parseInt(requireNonNullElse(sized.group(3), "0")));
        };
      }
      if (nested.matches() && depth < MAX_DEPTH) {
        return nested(nested.group(1).toLowerCase(Locale.ROOT), split(nested.group(2)), depth + 1)
            .orElse(external(text));
      }
    } catch (InvalidArgumentException e) {
      return external(text);
    }
    return PLAIN.getOrDefault(name, external(text));
  }

  private static Optional<Type> nested(String kind, List<String> parts, int depth) {
    if (kind.equals("struct")) {
      List<Column> fields = new ArrayList<>();
      for (String part : parts) {
        int colon = part.indexOf(':');
        if (colon < 0 || part.contains("`")) {
          return Optional.empty();
        }
        fields.add(
            Column.of(
                part.substring(0, colon).strip(), read(part.substring(colon + 1).strip(), depth)));
      }
      return Optional.of(new Type.Struct(fields));
    }
    List<Type> types = parts.stream().map(part -> read(part, depth)).toList();
    return switch (kind) {
      case "array" -> types.size() == 1 ? Optional.of(Type.array(types.get(0))) : Optional.empty();
      case "map" ->
          types.size() == 2 ? Optional.of(Type.map(types.get(0), types.get(1))) : Optional.empty();
      default -> Optional.of(new Type.Union(types));
    };
  }

  /** Splits at the commas that no brackets enclose. */
  private static List<String> split(String text) {
    List<String> parts = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '<' || next == '(') {
        depth++;
      } else if (next == '>' || next == ')') {
        depth--;
      } else if (next == ',' && depth == 0) {
        parts.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    parts.add(text.substring(start).strip());
    return parts;
  }

  private static Type external(String text) {
    return new Type.Opaque(Type.Kind.EXTERNAL, text);
  }

  private static String write(Column column, String path) {
    if (!column.nullable()) {
      throw refusal(path, "every column is nullable there");
    }
    if (column.defaultValue() != null || column.autoIncrement()) {
      throw refusal(path, "columns have no default and no auto-increment there");
    }
    return write(column.type(), path);
  }

  private static String write(Type type, String path) {
    if (type instanceof Type.Decimal decimal) {
      return "decimal(%s,%s)".formatted(decimal.precision(), decimal.scale());
    }
    if (type instanceof Type.Sized sized
        && type.kind() != Type.Kind.FIXED
        && sized.length() <= (type.kind() == Type.Kind.CHAR ? MAX_CHAR : MAX_VARCHAR)) {
      return type.toString().toLowerCase(Locale.ROOT);
    }
    if (type instanceof Type.ArrayOf array && array.containsNull()) {
      return "array<" + write(array.element(), path + ".element") + ">";
    }
    if (type instanceof Type.MapOf map && map.valueContainsNull()) {
      return "map<"
          + write(map.key(), path + ".key")
          + ","
          + write(map.value(), path + ".value")
          + ">";
    }
    if (type instanceof Type.Struct struct && !struct.fields().isEmpty()) {
      return struct.fields().stream()
          .map(field -> field(field, path + "." + field.name()))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    if (type instanceof Type.Union union) {
      return union.alternatives().stream()
          .map(each -> write(each, path))
          .collect(Collectors.joining(",", "uniontype<", ">"));
    }
    if (type instanceof Type.Opaque opaque && type.kind() == Type.Kind.EXTERNAL) {
      return opaque.text();
    }
    boolean fits = !(type instanceof Type.Temporal temporal) || temporal.precision() <= NANOSECONDS;
    return PLAIN.entrySet().stream()
        .filter(plain -> fits && plain.getValue().kind() == type.kind())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElseThrow(() -> refusal(path, "there is no type " + type + " there"));
  }

  private static String field(Column field, String path) {
    if (field.comment() != null || !field.name().matches("[\\w$. ]+")) {
      throw refusal(path, "a struct's fields have plain names and no comments there");
    }
    return field.name() + ":" + write(field, path);
  }

  private static InvalidArgumentException refusal(String path, String reason) {
    return new InvalidArgumentException(
        "Hive cannot hold the column '%s': %s.".formatted(path, reason));
  }
}
