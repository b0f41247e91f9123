package dev.tarn.json.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.ScalarTypes;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Types as Spark writes them, in JSON and in SQL. A type that Spark lacks keeps Tarn's spelling,
 * and a Spark type that Tarn lacks is external.
 */
public final class SparkTypes {
  /** Where a column's spelling keeps its field as a client gave it. The key is stored. */
  public static final String FIELD_SPELLING = "unity.type_json";

  private static final Map<Type, String> JSON_NAMES =
      Map.of(
          Type.INT, "integer",
          Type.NULL, "void",
          Type.INTERVAL_YEAR, "interval year to month",
          Type.INTERVAL_DAY, "interval day to second");
  private static final Map<Type, String> SQL_NAMES =
      Map.of(Type.BYTE, "tinyint", Type.SHORT, "smallint", Type.INT, "int", Type.LONG, "bigint");

  private SparkTypes() {}

  public static Column readField(Fields field) {
    JsonNode comment = field.node().path("metadata").path("comment");
    return Column.of(field.text("name"), read(field, "type"), comment.textValue())
        .withNullable(field.flag("nullable", true));
  }

  /** A column's field as its client gave it, or else as Tarn spells it. */
  public static String fieldText(Column column) {
    String given = column.spelling().get(FIELD_SPELLING);
    return given != null ? given : new String(Json.bytes(writeField(column)), UTF_8);
  }

  private static ObjectNode writeField(Column column) {
    ObjectNode field = Json.object().put("name", column.name());
    field.set("type", write(column.type()));
    ObjectNode metadata = field.put("nullable", column.nullable()).putObject("metadata");
    if (column.comment() != null) {
      metadata.put("comment", column.comment());
    }
    return field;
  }

  public static String text(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return "array<" + text(array.element()) + ">";
    }
    if (type instanceof Type.MapOf map) {
      return "map<" + text(map.key()) + "," + text(map.value()) + ">";
    }
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .map(field -> field.quotedName() + ":" + text(field.type()))
          .collect(Collectors.joining(",", "struct<", ">"));
    }
    return SQL_NAMES.getOrDefault(type, word(type));
  }

  private static Type read(Fields parent, String field) {
    if (parent.value(field).isTextual()) {
      return readWord(parent.text(field));
    }
    Fields type = parent.object(field);
    return switch (type.text("type")) {
      case "array" ->
          new Type.ArrayOf(
              Column.NO_ID, read(type, "elementType"), type.flag("containsNull", true));
      case "map" ->
          new Type.MapOf(
              Column.NO_ID,
              read(type, "keyType"),
              Column.NO_ID,
              read(type, "valueType"),
              type.flag("valueContainsNull", true));
      case "struct" ->
          new Type.Struct(type.objects("fields").stream().map(SparkTypes::readField).toList());
      default -> new Type.Opaque(Type.Kind.EXTERNAL, type.node().toString());
    };
  }

  private static Type readWord(String word) {
    if (word.equals("decimal")) {
      return Type.decimal(10, 0);
    }
    return JSON_NAMES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(word))
        .map(Map.Entry::getKey)
        .findFirst()
        .or(() -> ScalarTypes.parse(word))
        .orElseGet(() -> new Type.Opaque(Type.Kind.EXTERNAL, word));
  }

  private static JsonNode write(Type type) {
    if (type instanceof Type.ArrayOf array) {
      ObjectNode json = Json.object().put("type", "array");
      json.set("elementType", write(array.element()));
      return json.put("containsNull", array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      ObjectNode json = Json.object().put("type", "map");
      json.set("keyType", write(map.key()));
      json.set("valueType", write(map.value()));
      return json.put("valueContainsNull", map.valueContainsNull());
    }
    if (type instanceof Type.Struct struct) {
      return Json.object()
          .put("type", "struct")
          .set("fields", Json.array(struct.fields(), SparkTypes::writeField));
    }
    return TextNode.valueOf(word(type));
  }

  private static String word(Type type) {
    if (type instanceof Type.Opaque || type instanceof Type.Union) {
      return type.toString();
    }
    return JSON_NAMES.getOrDefault(type, ScalarTypes.spell(type));
  }
}
