package dev.tarn.json.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Columns and their expressions, to and from Gravitino's JSON. */
public final class GravitinoColumns {
  /**
   * Keeps a type as it was sent where Tarn would say it otherwise, as with {@code timestamp(6)}.
   */
  private static final String SPELLING = "gravitino.type";

  private GravitinoColumns() {}

  public static List<Column> read(Fields body) {
    return body.objects("columns").stream()
        .map(column -> complete(GravitinoTypes.readField(column), column))
        .toList();
  }

  /** Adds what only a column has to what a struct's field has too. */
  public static Column complete(Column field, Fields json) {
    Column column =
        field
            .withAutoIncrement(json.flag("autoIncrement", false))
            .withDefaultValue(optionalExpression(json, "defaultValue"));
    JsonNode type = json.value("type");
    return type.isTextual() && type.textValue().matches("time|timestamp|timestamp_tz|geo.*")
        ? column.withSpelling(Map.of(SPELLING, type.textValue()))
        : column;
  }

  public static JsonNode write(List<Column> columns) {
    return Json.array(columns, GravitinoColumns::write);
  }

  public static @Nullable Expression optionalExpression(Fields parent, String field) {
    return parent.has(field) ? expression(parent.object(field)) : null;
  }

  public static Expression expression(Fields json) {
    return switch (json.choice("type", List.of("literal", "field", "function", "unparsed"))) {
      case "literal" ->
          new Expression.Literal(GravitinoTypes.read(json, "dataType"), json.optionalText("value"));
      case "field" -> new Expression.Field(json.texts("fieldName"));
      case "function" -> new Expression.Call(json.text("funcName"), arguments(json));
      default -> new Expression.Unparsed(json.text("unparsedExpression"));
    };
  }

  public static List<Expression> arguments(Fields json) {
    return json.objects("funcArgs").stream().map(GravitinoColumns::expression).toList();
  }

  public static JsonNode write(Expression expression) {
    ObjectNode json = Json.object();
    if (expression instanceof Expression.Literal literal) {
      return json.put("type", "literal")
          .put("value", literal.value())
          .set("dataType", GravitinoTypes.write(literal.type()));
    }
    if (expression instanceof Expression.Field field) {
      return json.put("type", "field").set("fieldName", Json.strings(field.path()));
    }
    if (expression instanceof Expression.Call call) {
      return withArguments(
          json.put("type", "function").put("funcName", call.function()), call.arguments());
    }
    return json.put("type", "unparsed").put("unparsedExpression", expression.toString());
  }

  public static JsonNode withArguments(ObjectNode json, List<Expression> arguments) {
    return json.set("funcArgs", Json.array(arguments, GravitinoColumns::write));
  }

  private static JsonNode write(Column column) {
    ObjectNode json =
        GravitinoTypes.writeField(column).put("autoIncrement", column.autoIncrement());
    if (column.spelling().containsKey(SPELLING)) {
      json.put("type", column.spelling().get(SPELLING));
    }
    return column.defaultValue() == null
        ? json
        : json.set("defaultValue", write(column.defaultValue()));
  }
}
