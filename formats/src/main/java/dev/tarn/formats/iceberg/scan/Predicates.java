package dev.tarn.formats.iceberg.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Json;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;

/**
 * Reads a filter in either of the protocol's spellings. Iceberg's library knows only the one with
 * terms.
 */
final class Predicates {
  private static final Map<String, String> MIRRORED =
      Map.of(
          "lt", "gt", "gt", "lt", "lt-eq", "gt-eq", "gt-eq", "lt-eq", "eq", "eq", "not-eq",
          "not-eq");

  private Predicates() {}

  static Expression parse(String filter, Schema schema) {
    return ExpressionParser.fromJson(
        withTerms(Json.parse(filter.getBytes(UTF_8), "The filter"), schema).toString());
  }

  private static JsonNode withTerms(JsonNode predicate, Schema schema) {
    String type = predicate.path("type").asText();
    if (!predicate.isObject()
        || predicate.has("term")
        || !(predicate.has("left") || predicate.has("child"))) {
      return predicate;
    }
    ObjectNode result = Json.object().put("type", type);
    if (Set.of("and", "or", "not").contains(type)) {
      Stream.of("left", "right", "child")
          .filter(predicate::has)
          .forEach(part -> result.set(part, withTerms(predicate.get(part), schema)));
    } else if (predicate.has("child")) {
      result.put("term", column(predicate.get("child"), schema));
      JsonNode values = predicate.get("values");
      if (values != null) {
        result.set("values", values.isObject() ? values.get("values") : values);
      }
    } else if (isReference(predicate.path("right")) && MIRRORED.containsKey(type)) {
      result
          .put("type", MIRRORED.get(type))
          .put("term", column(predicate.get("right"), schema))
          .set("value", predicate.get("left"));
    } else {
      result
          .put("term", column(predicate.get("left"), schema))
          .set("value", predicate.get("right"));
    }
    return result;
  }

  private static boolean isReference(JsonNode value) {
    return value.path("type").asText().equals("reference");
  }

  private static String column(JsonNode value, Schema schema) {
    String name =
        value.has("id")
            ? schema.findColumnName(value.get("id").asInt())
            : value.path("name").textValue();
    if (!isReference(value) || name == null) {
      throw new InvalidArgumentException(
          "The filter tests %s, which is no column of the table. The server plans only by comparisons of columns with constants."
              .formatted(value));
    }
    return name;
  }
}
