package dev.tarn.json.unity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.function.FunctionInfo;
import dev.tarn.api.function.Implementation;
import dev.tarn.api.function.Overload;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.ScalarTypes;
import dev.tarn.json.spark.SparkTypes;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Functions, to and from Unity's {@code FunctionInfo}. Unity has no overloading and one body, so a
 * function is its first overload, and its body is Spark's.
 */
public final class UnityFunctions {
  /** Unity Catalog's functions have one body, which is Spark's. */
  public static final String ENGINE = "spark";

  /**
   * Keeps the fields that say nothing to other protocols, and the client's own words for the rest.
   */
  private static final String SPELLING = "unity.function";

  private static final List<String> SPELLED =
      List.of(
          "input_params",
          "data_type",
          "full_data_type",
          "return_params",
          "routine_body",
          "routine_definition",
          "routine_dependencies",
          "parameter_style",
          "sql_data_access",
          "is_null_call",
          "security_type",
          "specific_name",
          "properties",
          "external_language");
  private static final Pattern DECIMAL =
      Pattern.compile("(?i)decimal\\((\\d{1,2}), ?(\\d{1,2})\\)");

  private UnityFunctions() {}

  public static FunctionDefinition read(Fields json) {
    List<Column> returned = parameters(json, "return_params");
    boolean table = json.text("data_type").equalsIgnoreCase("TABLE_TYPE");
    boolean sql = json.choice("routine_body", List.of("SQL", "EXTERNAL")).equals("SQL");
    Implementation body =
        Implementation.of(
            ENGINE,
            sql ? "sql" : requireNonNullElse(json.optionalText("external_language"), "external"),
            json.text("routine_definition"));
    String spelling = json.node().<ObjectNode>deepCopy().retain(SPELLED).toString();
    Overload overload =
        new Overload(
            parameters(json, "input_params"),
            table ? returned : List.of(Column.of(Overload.RESULT, resultType(json))),
            List.of(body),
            Map.of(SPELLING, spelling));
    return new FunctionDefinition(
        table ? FunctionDefinition.Kind.TABLE : FunctionDefinition.Kind.SCALAR,
        json.flag("is_deterministic", false),
        List.of(overload),
        json.optionalText("comment"),
        Map.of());
  }

  public static ObjectNode write(FunctionInfo function) {
    Overload overload = function.definition().overloads().get(0);
    String spelled = overload.spelling().get(SPELLING);
    ObjectNode json = UnityJson.member(function.name());
    SPELLED.forEach(json::putNull);
    json.setAll(
        spelled == null
            ? derive(function, overload)
            : (ObjectNode) Json.parse(spelled.getBytes(UTF_8), "The function"));
    json.put("is_deterministic", function.definition().deterministic())
        .put("comment", function.comment())
        .put("full_name", function.name().display());
    return UnityJson.audit(json, function.audit()).put("function_id", function.id().toString());
  }

  private static List<Column> parameters(Fields json, String field) {
    List<Fields> parameters =
        json.has(field) ? json.object(field).objects("parameters") : List.of();
    Map<String, Expression> defaults = new HashMap<>();
    parameters.stream()
        .filter(each -> each.has("parameter_default"))
        .forEach(
            each ->
                defaults.put(
                    each.text("name"), new Expression.Unparsed(each.text("parameter_default"))));
    return UnityColumns.readAny(parameters).stream()
        .map(column -> column.withDefaultValue(defaults.get(column.name())))
        .toList();
  }

  /** A result has no {@code type_json}, only a name and SQL. */
  private static Type resultType(Fields json) {
    String text = json.has("full_data_type") ? json.text("full_data_type") : json.text("data_type");
    Matcher decimal = DECIMAL.matcher(text);
    if (decimal.matches()) {
      return Type.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
    }
    return ScalarTypes.parse(json.text("data_type").toUpperCase(Locale.ROOT))
        .orElse(new Type.Opaque(Type.Kind.UNPARSED, text));
  }

  private static ObjectNode derive(FunctionInfo function, Overload overload) {
    ObjectNode json =
        Json.object()
            .put("parameter_style", "S")
            .put("is_null_call", false)
            .put("security_type", "DEFINER")
            .put("specific_name", function.name().last());
    json.putObject("input_params").set("parameters", write(overload.parameters()));
    if (function.definition().kind() == FunctionDefinition.Kind.TABLE) {
      json.put("data_type", "TABLE_TYPE")
          .put("full_data_type", SparkTypes.text(new Type.Struct(overload.results())));
      json.putObject("return_params").set("parameters", write(overload.results()));
    } else if (!overload.results().isEmpty()) {
      JsonNode result = write(overload.results()).get(0);
      json.put("data_type", result.path("type_name").asText())
          .put("full_data_type", result.path("type_text").asText());
    }
    overload
        .on(ENGINE)
        .or(() -> overload.implementations().stream().findFirst())
        .ifPresent(
            body -> {
              boolean sql = body.isIn("sql");
              json.put("routine_body", sql ? "SQL" : "EXTERNAL")
                  .put("routine_definition", body.code() == null ? body.entryPoint() : body.code())
                  .put("sql_data_access", sql ? "CONTAINS_SQL" : "NO_SQL")
                  .put("external_language", sql ? null : body.language());
            });
    return json;
  }

  private static ArrayNode write(List<Column> columns) {
    ArrayNode json = UnityColumns.write(columns, List.of());
    for (int i = 0; i < columns.size(); i++) {
      Expression value = columns.get(i).defaultValue();
      ((ObjectNode) json.get(i))
          .remove(List.of("nullable", "partition_index"))
          .put("parameter_default", value == null ? null : value.toString());
    }
    return json;
  }
}
