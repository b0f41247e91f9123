package dev.tarn.formats.hive;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.time.DateTimeException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A line of Hive's JSON SerDes: an object whose keys name columns, in any case. */
record JsonLine(List<Column> columns) implements TextFiles.Line {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  @Override
  public @Nullable Row read(String text, List<Integer> positions, TextValues values) {
    if (text.isBlank()) {
      return null;
    }
    JsonNode json;
    try {
      json = JSON.readTree(text);
    } catch (JsonProcessingException e) {
      throw new InvalidArgumentException("is not one JSON object", e);
    }
    if (!json.isObject()) {
      throw new InvalidArgumentException("is not one JSON object");
    }
    return Row.of(positions.stream().map(i -> field(json, columns.get(i), i)).toArray());
  }

  /** Hive writes a query's columns under their positions. */
  private static @Nullable Object field(JsonNode object, Column column, int position) {
    JsonNode found = object.get(column.name());
    if (found == null) {
      found =
          object.properties().stream()
              .filter(entry -> entry.getKey().equalsIgnoreCase(column.name()))
              .map(Map.Entry::getValue)
              .findFirst()
              .orElseGet(() -> object.path("_col" + position));
    }
    try {
      return value(column.type(), found);
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new InvalidArgumentException(
          "gives column %s the value %.60s, which is no %s"
              .formatted(column.quotedName(), found, column.type()),
          e);
    }
  }

  private static @Nullable Object value(Type type, JsonNode json) {
    if (json.isNull() || json.isMissingNode()) {
      return null;
    }
    if (type instanceof Type.Struct struct && json.isObject()) {
      return Row.of(
          IntStream.range(0, struct.fields().size())
              .mapToObj(i -> field(json, struct.fields().get(i), i))
              .toArray());
    }
    if (type instanceof Type.ArrayOf array && json.isArray()) {
      return json.valueStream().map(element -> value(array.element(), element)).toList();
    }
    if (type instanceof Type.MapOf map && json.isObject()) {
      Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
      json.forEachEntry(
          (key, item) -> entries.put(TextValues.parse(map.key(), key), value(map.value(), item)));
      return entries;
    }
    return TextValues.parse(type, json.isContainerNode() ? json.toString() : json.asText());
  }
}
