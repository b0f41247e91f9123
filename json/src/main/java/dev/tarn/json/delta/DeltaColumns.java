package dev.tarn.json.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.spark.ReadableTypes;
import dev.tarn.json.spark.SparkTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Columns to and from the structs of {@code /delta/v1}, which are Spark's but for the spelling of
 * five keys. A field's metadata is kept whole, in the column's spelling.
 */
public final class DeltaColumns {
  private DeltaColumns() {}

  public static List<Column> read(Fields struct) {
    struct.choice("type", List.of("struct"));
    List<Column> columns = new ArrayList<>();
    for (JsonNode json : sparkFields(struct)) {
      Fields field = Fields.of(json, struct.pathTo("fields[" + columns.size() + "]"));
      ReadableTypes.requireJson(field, "type");
      columns.add(
          SparkTypes.readField(field)
              .withSpelling(Map.of(SparkTypes.FIELD_SPELLING, json.toString())));
    }
    return List.copyOf(columns);
  }

  /** The partitioning by columns that may be named in any case. */
  public static Layout partitionedBy(List<String> names, List<Column> columns) {
    return Layout.partitionedBy(
        names.stream()
            .map(
                name ->
                    columns.stream()
                        .map(Column::name)
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(
                            () ->
                                new InvalidArgumentException(
                                    "The partition column '%s' is not one of the table's columns."
                                        .formatted(name))))
            .toList());
  }

  public static ObjectNode write(List<Column> columns) {
    ObjectNode struct = Json.object().put("type", "struct");
    ArrayNode fields = struct.putArray("fields");
    for (Column column : columns) {
      fields.add(
          writeField(Json.parse(SparkTypes.fieldText(column).getBytes(UTF_8), "A column's type")));
    }
    return struct;
  }

  /** The same for a schema as a log spells it. */
  public static JsonNode ofSchema(JsonNode schema) {
    return writeType(schema);
  }

  private static ArrayNode sparkFields(Fields struct) {
    struct.value("fields");
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return Json.array(
        struct.objects("fields"),
        field -> {
          String name = field.text("name");
          if (!names.add(name)) {
            throw field.invalid(
                "name",
                "repeats '%s'; Delta's names must differ in more than case".formatted(name));
          }
          ObjectNode json = Json.object().put("name", name);
          json.set("type", sparkType(field, "type"));
          return json.put("nullable", field.flag("nullable"))
              .set("metadata", field.object("metadata").node());
        });
  }

  private static JsonNode sparkType(Fields parent, String field) {
    if (parent.value(field).isTextual()) {
      return parent.value(field);
    }
    Fields type = parent.object(field);
    ObjectNode json = Json.object().put("type", type.text("type"));
    return switch (type.text("type")) {
      case "array" ->
          json.<ObjectNode>set("elementType", sparkType(type, "element-type"))
              .put("containsNull", type.flag("contains-null"));
      case "map" ->
          json.<ObjectNode>set("keyType", sparkType(type, "key-type"))
              .<ObjectNode>set("valueType", sparkType(type, "value-type"))
              .put("valueContainsNull", type.flag("value-contains-null"));
      case "struct" -> json.set("fields", sparkFields(type));
      case "decimal" ->
          TextNode.valueOf(
              "decimal(%s,%s)".formatted(type.integer("precision"), type.integer("scale")));
      default -> type.node();
    };
  }

  private static JsonNode writeField(JsonNode field) {
    ObjectNode json = Json.object().put("name", field.path("name").textValue());
    json.set("type", writeType(field.path("type")));
    json.put("nullable", field.path("nullable").asBoolean(true));
    return json.set(
        "metadata", field.path("metadata").isObject() ? field.get("metadata") : Json.object());
  }

  private static JsonNode writeType(JsonNode type) {
    String kind = type.path("type").asText();
    ObjectNode json = Json.object().put("type", kind);
    return switch (kind) {
      case "array" ->
          json.<ObjectNode>set("element-type", writeType(type.path("elementType")))
              .put("contains-null", type.path("containsNull").asBoolean(true));
      case "map" ->
          json.<ObjectNode>set("key-type", writeType(type.path("keyType")))
              .<ObjectNode>set("value-type", writeType(type.path("valueType")))
              .put("value-contains-null", type.path("valueContainsNull").asBoolean(true));
      case "struct" ->
          json.set(
              "fields",
              Json.array(type.path("fields").valueStream().toList(), DeltaColumns::writeField));
      default -> type;
    };
  }
}
