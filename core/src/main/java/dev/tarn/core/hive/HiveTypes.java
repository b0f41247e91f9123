package dev.tarn.core.hive;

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
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Hive's names for types, and its columns. */
public final class HiveTypes {
  /** Where a column keeps its type as Hive was told it, if Tarn would spell it otherwise. */
  private static final String SPELLING = "hive.type";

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

  public static List<Column> columns(List<HiveColumn> fields) {
    return fields.stream()
        .map(
            field ->
                spelled(Column.of(field.name(), read(field.type()), field.comment()), field.type()))
        .toList();
  }

  static Column spelled(Column column, String type) {
    return type.equals(text(column.type())) && refusal(column.type(), "").isEmpty()
        ? column
        : column.withSpelling(Map.of(SPELLING, type));
  }

  /** Columns that another format or engine holds exactly, as near as Hive can say them. */
  static List<HiveColumn> nearest(List<Column> columns) {
    return columns.stream()
        .map(column -> field(column, text(column.type()).replace(" with local time zone", "")))
        .toList();
  }

  private static HiveColumn field(Column column, String type) {
    return new HiveColumn(
        HiveNames.fold(column.name()),
        column.spelling().getOrDefault(SPELLING, type),
        column.comment());
  }

  /** Refuses a column that Hive cannot hold exactly. */
  static List<HiveColumn> fields(List<Column> columns) {
    Set<String> names = new HashSet<>();
    List<HiveColumn> fields = new ArrayList<>();
    for (Column column : columns) {
      Optional<String> refusal =
          names.add(HiveNames.fold(column.name()))
              ? refusal(column, column.name())
                  .filter(any -> !column.spelling().containsKey(SPELLING))
              : because(column.name(), "names have no case there, so another column has this one");
      if (refusal.isPresent()) {
        throw new InvalidArgumentException(refusal.get());
      }
      fields.add(field(column, text(column.type())));
    }
    return fields;
  }

  /** What has no type of Tarn's is an external one. */
  static Type read(String text) {
    return read(text.strip(), 0);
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

  /** A type that Hive lacks becomes one that holds its values. */
  private static String text(Type type) {
    return switch (type.kind()) {
      case NULL,
          BOOLEAN,
          BYTE,
          SHORT,
          INT,
          LONG,
          FLOAT,
          DOUBLE,
          DATE,
          TIMESTAMP,
          TIMESTAMP_NTZ,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          STRING,
          BINARY ->
          plain(type).orElseThrow();
      case DECIMAL -> HiveNames.fold(type.toString());
      case CHAR, VARCHAR -> fits(type) ? HiveNames.fold(type.toString()) : "string";
      case UNSIGNED_BYTE -> "smallint";
      case UNSIGNED_SHORT -> "int";
      case UNSIGNED_INT -> "bigint";
      case UNSIGNED_LONG -> "decimal(20,0)";
      case TIME, UUID, UNPARSED -> "string";
      case FIXED, VARIANT -> "binary";
      case ARRAY -> "array<" + text(((Type.ArrayOf) type).element()) + ">";
      case MAP ->
          "map<" + text(((Type.MapOf) type).key()) + "," + text(((Type.MapOf) type).value()) + ">";
      case STRUCT ->
          ((Type.Struct) type)
              .fields().stream()
                  .map(field -> field.name() + ":" + text(field.type()))
                  .collect(Collectors.joining(",", "struct<", ">"));
      case UNION ->
          ((Type.Union) type)
              .alternatives().stream()
                  .map(HiveTypes::text)
                  .collect(Collectors.joining(",", "uniontype<", ">"));
      case EXTERNAL -> type.toString();
    };
  }

  private static Optional<String> plain(Type type) {
    return PLAIN.entrySet().stream()
        .filter(plain -> plain.getValue().kind() == type.kind())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static Optional<String> refusal(Column column, String path) {
    if (!column.nullable()) {
      return because(path, "every column is nullable there");
    }
    if (column.defaultValue() != null || column.autoIncrement()) {
      return because(path, "columns have no default and no auto-increment there");
    }
    return refusal(column.type(), path);
  }

  private static Optional<String> refusal(Type type, String path) {
    if (type instanceof Type.ArrayOf array && array.containsNull()) {
      return refusal(array.element(), path + ".element");
    }
    if (type instanceof Type.MapOf map && map.valueContainsNull()) {
      return refusal(map.key(), path + ".key").or(() -> refusal(map.value(), path + ".value"));
    }
    if (type instanceof Type.Struct struct && !struct.fields().isEmpty()) {
      return struct.fields().stream()
          .flatMap(field -> fieldRefusal(field, path + "." + field.name()).stream())
          .findFirst();
    }
    if (type instanceof Type.Union union) {
      return union.alternatives().stream()
          .flatMap(each -> refusal(each, path).stream())
          .findFirst();
    }
    return fits(type) ? Optional.empty() : because(path, "there is no type " + type + " there");
  }

  private static Optional<String> fieldRefusal(Column field, String path) {
    return field.comment() != null || !field.name().matches("[\\w$. ]+")
        ? because(path, "a struct's fields have plain names and no comments there")
        : refusal(field, path);
  }

  private static boolean fits(Type type) {
    if (type instanceof Type.Sized sized) {
      return type.kind() != Type.Kind.FIXED
          && sized.length() <= (type.kind() == Type.Kind.CHAR ? MAX_CHAR : MAX_VARCHAR);
    }
    if (type instanceof Type.Temporal temporal && temporal.precision() > NANOSECONDS) {
      return false;
    }
    return type instanceof Type.Decimal
        || type.kind() == Type.Kind.EXTERNAL
        || plain(type).isPresent();
  }

  private static Optional<String> because(String path, String reason) {
    return Optional.of("Hive cannot hold the column '%s': %s.".formatted(path, reason));
  }
}
