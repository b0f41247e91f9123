package dev.tarn.json.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.ScalarTypes;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Types to and from Gravitino's JSON. */
public final class GravitinoTypes {
  /** Gravitino's words, where they are not Tarn's. */
  private static final Map<String, String> WORDS =
      Map.of(
          "integer", "int",
          "byte unsigned", "unsigned_byte",
          "short unsigned", "unsigned_short",
          "integer unsigned", "unsigned_int",
          "long unsigned", "unsigned_long",
          "timestamp", "timestamp_ntz",
          "timestamp_tz", "timestamp");

  private static final Map<String, String> WORDS_BY_OURS =
      WORDS.entrySet().stream().collect(Collectors.toMap(Map.Entry::getValue, Map.Entry::getKey));

  private GravitinoTypes() {}

  public static Type read(Fields parent, String field) {
    return read(parent.value(field), parent.pathTo(field));
  }

  public static JsonNode write(Type type) {
    ObjectNode json = Json.object();
    if (type instanceof Type.ArrayOf array) {
      return json.put("type", "list")
          .put("containsNull", array.containsNull())
          .set("elementType", write(array.element()));
    }
    if (type instanceof Type.MapOf map) {
      json.put("type", "map")
          .put("valueContainsNull", map.valueContainsNull())
          .set("keyType", write(map.key()));
      return json.set("valueType", write(map.value()));
    }
    if (type instanceof Type.Struct struct) {
      return json.put("type", "struct")
          .set("fields", Json.array(struct.fields(), GravitinoTypes::writeField));
    }
    if (type instanceof Type.Union union) {
      return json.put("type", "union")
          .set("types", Json.array(union.alternatives(), GravitinoTypes::write));
    }
    if (type instanceof Type.Opaque opaque) {
      return opaque.kind() == Type.Kind.EXTERNAL
          ? json.put("type", "external").put("catalogString", opaque.text())
          : json.put("type", "unparsed").put("unparsedType", opaque.text());
    }
    String spelled =
        type instanceof Type.Temporal time
            ? time.kind().name() + "(" + time.precision() + ")"
            : type.toString();
    return TextNode.valueOf(translate(spelled, WORDS_BY_OURS));
  }

  /** What a column has in common with a struct's field. */
  public static Column readField(Fields json) {
    return Column.of(json.text("name"), read(json, "type"), json.optionalText("comment"))
        .withNullable(json.flag("nullable", true));
  }

  public static ObjectNode writeField(Column field) {
    ObjectNode json = Json.object().put("name", field.name());
    json.set("type", write(field.type()));
    if (field.comment() != null) {
      json.put("comment", field.comment());
    }
    return json.put("nullable", field.nullable());
  }

  private static Type read(JsonNode node, String path) {
    if (node.isTextual()) {
      String text = node.textValue();
      // As in Gravitino, a word that is no type is carried along. A table's format refuses it by
      // name.
      Type.Kind otherwise =
          text.matches("(?i)(geometry|geography)\\b.*") ? Type.Kind.EXTERNAL : Type.Kind.UNPARSED;
      return ScalarTypes.parse(translate(text, WORDS)).orElse(new Type.Opaque(otherwise, text));
    }
    Fields json = Fields.of(node, path);
    return switch (json.choice(
        "type", List.of("list", "map", "struct", "union", "external", "unparsed"))) {
      case "list" ->
          new Type.ArrayOf(
              Column.NO_ID, read(json, "elementType"), json.flag("containsNull", true));
      case "map" ->
          new Type.MapOf(
              Column.NO_ID,
              read(json, "keyType"),
              Column.NO_ID,
              read(json, "valueType"),
              json.flag("valueContainsNull", true));
      case "struct" ->
          new Type.Struct(json.objects("fields").stream().map(GravitinoTypes::readField).toList());
      case "union" ->
          new Type.Union(json.items("types", (item, at) -> read(item, json.pathTo(at))));
      case "external" -> new Type.Opaque(Type.Kind.EXTERNAL, json.text("catalogString"));
      default -> new Type.Opaque(Type.Kind.UNPARSED, json.text("unparsedType"));
    };
  }

  private static String translate(String scalar, Map<String, String> words) {
    String lower = scalar.toLowerCase(Locale.ROOT);
    String word = lower.split("\\(", 2)[0];
    return words.getOrDefault(word, word) + lower.substring(word.length());
  }
}
