package dev.tarn.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object that a client sent. An explicit null counts as absent, unknown fields are ignored,
 * and a field of the wrong shape is an {@link InvalidArgumentException} that gives its path.
 */
public final class Fields {
  private final JsonNode node;
  private final String path;

  private Fields(JsonNode node, String path) {
    this.node = node;
    this.path = path;
  }

  /**
   * Wraps an object.
   *
   * @param path where it is in the request; empty for the request's body
   */
  public static Fields of(JsonNode node, String path) {
    if (!node.isObject()) {
      throw new InvalidArgumentException(
          (path.isEmpty() ? "The request's body" : "'" + path + "'") + " must be a JSON object.");
    }
    return new Fields(node, path);
  }

  public JsonNode node() {
    return node;
  }

  public boolean has(String field) {
    return node.hasNonNull(field);
  }

  /** A required field of any shape. */
  public JsonNode value(String field) {
    if (!has(field)) {
      throw invalid(field, "is required");
    }
    return node.get(field);
  }

  public String text(String field) {
    return asText(value(field), field);
  }

  public @Nullable String optionalText(String field) {
    return has(field) ? text(field) : null;
  }

  public boolean flag(String field) {
    if (!value(field).isBoolean()) {
      throw invalid(field, "must be true or false");
    }
    return node.get(field).booleanValue();
  }

  public boolean flag(String field, boolean otherwise) {
    return has(field) ? flag(field) : otherwise;
  }

  public int integer(String field) {
    if (!value(field).isInt()) {
      throw invalid(field, "must be a whole number");
    }
    return node.get(field).intValue();
  }

  public int integer(String field, int otherwise) {
    return has(field) ? integer(field) : otherwise;
  }

  public long longInteger(String field) {
    if (!value(field).isIntegralNumber() || !value(field).canConvertToLong()) {
      throw invalid(field, "must be a whole number");
    }
    return node.get(field).longValue();
  }

  /** One of {@code choices}, written in any case. */
  public String choice(String field, List<String> choices) {
    String given = text(field);
    return choices.stream()
        .filter(given::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                invalid(
                    field,
                    "must be one of %s, not '%s'".formatted(String.join(", ", choices), given)));
  }

  /** A constant of an enum, written in any case. */
  public <E extends Enum<E>> E choice(String field, Class<E> type) {
    return Enum.valueOf(
        type, choice(field, Arrays.stream(type.getEnumConstants()).map(Enum::name).toList()));
  }

  public Fields object(String field) {
    return of(value(field), pathTo(field));
  }

  /** An array of objects; empty if absent. */
  public List<Fields> objects(String field) {
    return items(field, (item, at) -> of(item, pathTo(at)));
  }

  /** An array of strings; empty if absent. */
  public List<String> texts(String field) {
    return items(field, this::asText);
  }

  /** An array, whose items {@code read} gets with their paths from here; empty if absent. */
  public <T> List<T> items(String field, BiFunction<JsonNode, String, T> read) {
    if (has(field) && !node.get(field).isArray()) {
      throw invalid(field, "must be an array");
    }
    List<T> items = new ArrayList<>();
    for (JsonNode item : node.path(field)) {
      items.add(read.apply(item, field + "[" + items.size() + "]"));
    }
    return items;
  }

  /** An object of strings; empty if absent. Numbers and booleans count as their text. */
  public Map<String, String> properties(String field) {
    Map<String, String> properties = new LinkedHashMap<>();
    if (has(field)) {
      for (Map.Entry<String, JsonNode> entry : object(field).node.properties()) {
        JsonNode value = entry.getValue();
        boolean scalar = value.isNumber() || value.isBoolean();
        properties.put(
            entry.getKey(), scalar ? value.asText() : asText(value, field + "." + entry.getKey()));
      }
    }
    return properties;
  }

  /** An error about a field, as in {@code invalid("width", "must be positive")}. */
  public InvalidArgumentException invalid(String field, String problem) {
    return new InvalidArgumentException("'%s' %s.".formatted(pathTo(field), problem));
  }

  public String pathTo(String field) {
    return path.isEmpty() ? field : path + "." + field;
  }

  private String asText(JsonNode value, String field) {
    if (!value.isTextual()) {
      throw invalid(field, "must be a string");
    }
    return value.textValue();
  }
}
