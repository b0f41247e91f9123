package dev.tarn.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.function.Function;

/** JSON trees: building, parsing within limits, and writing. */
public final class Json {
  /** How deep a document may nest. */
  public static final int MAX_DEPTH = 256;

  private Json() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ObjectNode object(Map<String, String> values) {
    ObjectNode object = object();
    values.forEach(object::put);
    return object;
  }

  public static <T> ArrayNode array(
      Collection<T> items, Function<? super T, ? extends JsonNode> render) {
    ArrayNode array = JsonNodeFactory.instance.arrayNode(items.size());
    items.forEach(item -> array.add(render.apply(item)));
    return array;
  }

  public static ArrayNode strings(Collection<String> items) {
    return array(items, JsonNodeFactory.instance::textNode);
  }

  /**
   * Parses one document; empty input gives a missing node.
   *
   * @param what names the input in an error, as the start of a sentence
   */
  public static JsonNode parse(byte[] json, String what) {
    try {
      return Trees.MAPPER.readTree(json);
    } catch (StreamConstraintsException e) {
      throw new InvalidArgumentException(
          "%s nests deeper than %s levels, or holds an oversized value.".formatted(what, MAX_DEPTH),
          e);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String where =
          at == null ? "" : " at line %s, column %s".formatted(at.getLineNr(), at.getColumnNr());
      throw new InvalidArgumentException(what + " is not valid JSON" + where + ".", e);
    } catch (IOException e) {
      throw new InvalidArgumentException(what + " is not valid UTF-8.", e);
    }
  }

  public static byte[] bytes(JsonNode node) {
    try {
      return Trees.MAPPER.writeValueAsBytes(node);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the value at a parser's current token, and nothing after it. */
  static JsonNode current(JsonParser parser) throws IOException {
    return Trees.MAPPER
        .reader()
        .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
        .readTree(parser);
  }

  static JsonFactory limitedFactory() {
    return JsonFactory.builder()
        .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
        .build();
  }

  /** A holder, because a mapper is slow to make and building trees needs none. */
  private static final class Trees {
    static final ObjectMapper MAPPER =
        new ObjectMapper(limitedFactory()).enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  }
}
