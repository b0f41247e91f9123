package dev.tarn.json.paimon;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Columns and types, to and from the JSON of Paimon's schemas. */
public final class PaimonTypes {
  /** Keeps a type that Tarn would say otherwise, such as {@code VARBINARY(16)}. */
  private static final String SPELLING = "paimon.type";

  private static final String NOT_NULL = " NOT NULL";
  private static final int MAX_PRECISION = 9;
  private static final Pattern SCALAR =
      Pattern.compile(
          "([A-Z_]+)(?:\\((\\d{1,10})(?:, ?(\\d{1,2}))?\\))?( WITH LOCAL TIME ZONE| WITHOUT TIME ZONE)?");
  private static final Pattern QUOTED = Pattern.compile("'(.*)'", Pattern.DOTALL);

  private final boolean exact;
  private int nextId;

  private PaimonTypes(boolean exact) {
    this.exact = exact;
  }

  /** The columns in an array of fields. What Tarn has no type for is external. */
  public static List<Column> read(Fields parent, String field) {
    return parent.objects(field).stream().map(PaimonTypes::column).toList();
  }

  /**
   * The fields of a table, numbered afresh.
   *
   * @throws InvalidArgumentException naming a column that Paimon cannot hold exactly
   */
  public static ArrayNode write(List<Column> columns) {
    return new PaimonTypes(true).fields(columns, "");
  }

  /**
   * The fields of a view or a function. These hold no data, so a type that has all the values will
   * do.
   */
  public static ArrayNode describe(List<Column> columns) {
    return new PaimonTypes(false).fields(columns, "");
  }

  private static Column column(Fields field) {
    JsonNode json = field.value("type");
    Type type = type(json, field.pathTo("type"));
    String value = field.optionalText("defaultValue");
    Column column =
        Column.of(field.text("name"), type, field.optionalText("description"))
            .withId(field.integer("id", Column.NO_ID))
            .withNullable(isNullable(json))
            .withDefaultValue(value == null ? null : new Expression.Literal(type, unquote(value)));
    boolean respelled =
        json.isTextual()
            && type.kind() != Type.Kind.EXTERNAL
            && !new PaimonTypes(false).type(type, column.nullable(), column.name()).equals(json);
    return respelled ? column.withSpelling(Map.of(SPELLING, json.textValue())) : column;
  }

  private static Type type(JsonNode json, String path) {
    if (json.isTextual()) {
      return scalar(bare(json.textValue()));
    }
    Fields nested = Fields.of(json, path);
    return switch (bare(nested.text("type"))) {
      case "ARRAY" ->
          new Type.ArrayOf(
              Column.NO_ID, part(nested, "element"), isNullable(nested.value("element")));
      case "MAP" ->
          new Type.MapOf(
              Column.NO_ID,
              part(nested, "key"),
              Column.NO_ID,
              part(nested, "value"),
              isNullable(nested.value("value")));
      case "ROW" -> new Type.Struct(read(nested, "fields"));
      default ->
          new Type.Opaque(
              Type.Kind.EXTERNAL,
              json.<ObjectNode>deepCopy().put("type", bare(nested.text("type"))).toString());
    };
  }

  private static Type part(Fields nested, String field) {
    return type(nested.value(field), nested.pathTo(field));
  }

  private static Type scalar(String text) {
    Type external = new Type.Opaque(Type.Kind.EXTERNAL, text);
    Matcher type = SCALAR.matcher(text.toUpperCase(Locale.ROOT));
    if (!type.matches()) {
      return external;
    }
    boolean zoned = " WITH LOCAL TIME ZONE".equals(type.group(4));
    return switch (type.group(1)) {
      case "BOOLEAN" -> Type.BOOLEAN;
      case "TINYINT" -> Type.BYTE;
      case "SMALLINT" -> Type.SHORT;
      case "INT", "INTEGER" -> Type.INT;
      case "BIGINT" -> Type.LONG;
      case "FLOAT" -> Type.FLOAT;
      case "DOUBLE" -> Type.DOUBLE;
      case "DECIMAL", "DEC", "NUMERIC" -> Type.decimal(number(type, 2, 10), number(type, 3, 0));
      case "DATE" -> Type.DATE;
      case "TIME" -> new Type.Temporal(Type.Kind.TIME, number(type, 2, 0));
      case "TIMESTAMP" ->
          new Type.Temporal(
              zoned ? Type.Kind.TIMESTAMP : Type.Kind.TIMESTAMP_NTZ, number(type, 2, 6));
      case "TIMESTAMP_LTZ" -> new Type.Temporal(Type.Kind.TIMESTAMP, number(type, 2, 6));
      case "STRING" -> Type.STRING;
      case "CHAR" -> new Type.Sized(Type.Kind.CHAR, number(type, 2, 1));
      case "VARCHAR" ->
          number(type, 2, 1) == Integer.MAX_VALUE
              ? Type.STRING
              : new Type.Sized(Type.Kind.VARCHAR, number(type, 2, 1));
      case "BINARY" -> new Type.Sized(Type.Kind.FIXED, number(type, 2, 1));
      case "BYTES", "VARBINARY" -> Type.BINARY;
      case "VARIANT" -> Type.VARIANT;
      default -> external;
    };
  }

  private static int number(Matcher type, int group, int otherwise) {
    String digits = type.group(group);
    return digits == null ? otherwise : (int) Math.min(Long.parseLong(digits), Integer.MAX_VALUE);
  }

  private static boolean isNullable(JsonNode type) {
    return !(type.isTextual() ? type : type.path("type"))
        .asText()
        .toUpperCase(Locale.ROOT)
        .endsWith(NOT_NULL);
  }

  private static String bare(String type) {
    return type.replaceFirst("(?i)( NOT)? NULL$", "").strip();
  }

  /** Spark quotes a text default and Flink does not. Paimon reads both. */
  private static String unquote(String value) {
    Matcher quoted = QUOTED.matcher(value);
    return quoted.matches() ? quoted.group(1) : value;
  }

  private ArrayNode fields(List<Column> columns, String prefix) {
    return Json.array(columns, column -> field(column, prefix + column.name()));
  }

  private JsonNode field(Column column, String path) {
    if (exact && column.autoIncrement()) {
      throw refusal(path, "auto-increment");
    }
    ObjectNode field = Json.object().put("id", nextId++).put("name", column.name());
    String spelled = column.spelling().get(SPELLING);
    field.set(
        "type",
        spelled == null ? type(column.type(), column.nullable(), path) : TextNode.valueOf(spelled));
    if (column.comment() != null) {
      field.put("description", column.comment());
    }
    if (column.defaultValue() instanceof Expression.Literal literal) {
      if (literal.value() != null) {
        field.put(
            "defaultValue",
            QUOTED.matcher(literal.value()).matches()
                ? "'" + literal.value() + "'"
                : literal.value());
      }
    } else if (exact && column.defaultValue() != null) {
      throw refusal(path, "defaults but constants");
    }
    return field;
  }

  private JsonNode type(Type type, boolean nullable, String path) {
    String suffix = nullable ? "" : NOT_NULL;
    if (type instanceof Type.ArrayOf array) {
      return Json.object()
          .put("type", "ARRAY" + suffix)
          .set("element", type(array.element(), array.containsNull(), path));
    }
    if (type instanceof Type.MapOf map) {
      return Json.object()
          .put("type", "MAP" + suffix)
          .<ObjectNode>set("key", type(map.key(), false, path))
          .set("value", type(map.value(), map.valueContainsNull(), path));
    }
    if (type instanceof Type.Struct struct) {
      return Json.object()
          .put("type", "ROW" + suffix)
          .set("fields", fields(struct.fields(), path + "."));
    }
    if (type instanceof Type.Opaque opaque
        && opaque.text().matches("\\{\"type\":\"(MULTISET|VECTOR)\".*")) {
      ObjectNode json =
          (ObjectNode) Json.parse(opaque.text().getBytes(UTF_8), "The type of '" + path + "'");
      return json.put("type", json.get("type").asText() + suffix);
    }
    return TextNode.valueOf(scalar(type, path) + suffix);
  }

  private String scalar(Type type, String path) {
    return switch (type.kind()) {
      case BOOLEAN, INT, FLOAT, DOUBLE, DATE, STRING, VARIANT, CHAR, VARCHAR -> type.toString();
      case BYTE -> "TINYINT";
      case SHORT -> "SMALLINT";
      case LONG -> "BIGINT";
      case DECIMAL -> type.toString().replace(",", ", ");
      case TIME -> "TIME" + precision(type, path);
      case TIMESTAMP_NTZ -> "TIMESTAMP" + precision(type, path);
      case TIMESTAMP -> "TIMESTAMP" + precision(type, path) + " WITH LOCAL TIME ZONE";
      case BINARY -> "BYTES";
      case FIXED -> "BINARY(" + ((Type.Sized) type).length() + ")";
      case UNSIGNED_BYTE -> widened("SMALLINT", type, path);
      case UNSIGNED_SHORT -> widened("INT", type, path);
      case UNSIGNED_INT -> widened("BIGINT", type, path);
      case UNSIGNED_LONG -> widened("DECIMAL(20, 0)", type, path);
      case UUID, NULL -> widened("STRING", type, path);
      case EXTERNAL -> {
        if (!type.toString().matches("BLOB|(GEOMETRY|GEOGRAPHY)(\\(.*\\))?")) {
          throw refusal(path, "type " + type);
        }
        yield type.toString();
      }
      case INTERVAL_YEAR, INTERVAL_DAY, UNION, UNPARSED, ARRAY, MAP, STRUCT ->
          throw refusal(path, "type " + type);
    };
  }

  private String widened(String wider, Type type, String path) {
    if (exact) {
      throw refusal(path, "type %s; %s holds its values".formatted(type, wider));
    }
    return wider;
  }

  private static String precision(Type type, String path) {
    int precision = ((Type.Temporal) type).precision();
    if (precision > MAX_PRECISION) {
      throw refusal(path, "times finer than a nanosecond");
    }
    return "(" + precision + ")";
  }

  private static InvalidArgumentException refusal(String path, String missing) {
    return new InvalidArgumentException(
        "Paimon cannot hold the column '%s': it has no %s.".formatted(path, missing));
  }
}
