package dev.tarn.json.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.Layout.Distribution;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Partitioning, sort orders, distribution and indexes, to and from Gravitino's JSON. */
public final class GravitinoLayouts {
  private static final List<String> OF_ONE_FIELD = List.of("year", "month", "day", "hour", "range");
  private static final List<String> STRATEGIES =
      List.of(
          "identity",
          "year",
          "month",
          "day",
          "hour",
          "bucket",
          "truncate",
          "list",
          "range",
          "function");

  private GravitinoLayouts() {}

  public static Layout read(Fields table) {
    return new Layout(
        table.objects("partitioning").stream().map(GravitinoLayouts::partition).toList(),
        table.objects("sortOrders").stream().map(GravitinoLayouts::sortOrder).toList(),
        table.has("distribution") ? distribution(table.object("distribution")) : Distribution.NONE,
        table.objects("indexes").stream().map(GravitinoLayouts::index).toList());
  }

  public static void write(Layout layout, ObjectNode table) {
    Distribution distribution = layout.distribution();
    table.set("partitioning", Json.array(layout.partitioning(), GravitinoLayouts::partitionJson));
    table.set("sortOrders", Json.array(layout.sortOrders(), GravitinoLayouts::sortOrderJson));
    table.set(
        "distribution",
        GravitinoColumns.withArguments(
            Json.object()
                .put("strategy", distribution.strategy().name().toLowerCase(Locale.ROOT))
                .put("number", distribution.number()),
            distribution.terms()));
    table.set("indexes", Json.array(layout.indexes(), GravitinoLayouts::indexJson));
  }

  public static Layout.Index index(Fields json) {
    return new Layout.Index(
        json.choice("indexType", Layout.Index.Kind.class), json.optionalText("name"), fields(json));
  }

  private static Expression partition(Fields json) {
    if (!json.objects("assignments").isEmpty()) {
      throw json.invalid(
          "assignments", "must be empty: no format here has partitions that are declared ahead");
    }
    String strategy = json.choice("strategy", STRATEGIES);
    return switch (strategy) {
      case "identity" -> field(json);
      case "bucket" -> sized(strategy, json.integer("numBuckets"), fields(json));
      case "truncate" -> sized(strategy, json.integer("width"), List.of(field(json)));
      case "list" -> new Expression.Call(strategy, List.copyOf(fields(json)));
      case "function" ->
          new Expression.Call(json.text("funcName"), GravitinoColumns.arguments(json));
      default -> Expression.call(strategy, field(json));
    };
  }

  private static JsonNode partitionJson(Expression partition) {
    Expression.Call call =
        partition instanceof Expression.Call given
            ? given
            : new Expression.Call("identity", List.of(partition));
    String function = call.function();
    List<Expression> arguments = call.arguments();
    List<Expression.Field> fields =
        arguments.stream()
            .filter(Expression.Field.class::isInstance)
            .map(Expression.Field.class::cast)
            .toList();
    boolean plain = !fields.isEmpty() && fields.size() == arguments.size();
    boolean sized =
        !fields.isEmpty()
            && fields.size() == arguments.size() - 1
            && arguments.get(0) instanceof Expression.Literal size
            && size.toString().matches("\\d{1,9}");
    ObjectNode json = Json.object().put("strategy", function);
    if (plain
        && fields.size() == 1
        && (function.equals("identity") || OF_ONE_FIELD.contains(function))) {
      return json.set("fieldName", Json.strings(fields.get(0).path()));
    }
    if (plain && function.equals("list")) {
      return json.set("fieldNames", paths(fields));
    }
    if (sized && function.equals("bucket")) {
      return json.put("numBuckets", Integer.parseInt(arguments.get(0).toString()))
          .set("fieldNames", paths(fields));
    }
    if (sized && fields.size() == 1 && function.equals("truncate")) {
      return json.put("width", Integer.parseInt(arguments.get(0).toString()))
          .set("fieldName", Json.strings(fields.get(0).path()));
    }
    return GravitinoColumns.withArguments(
        json.put("strategy", "function").put("funcName", function), arguments);
  }

  private static Layout.SortOrder sortOrder(Fields json) {
    boolean ascending =
        !json.has("direction") || json.choice("direction", List.of("asc", "desc")).equals("asc");
    return new Layout.SortOrder(
        GravitinoColumns.expression(json.object("sortTerm")),
        ascending,
        json.has("nullOrdering")
            ? json.choice("nullOrdering", List.of("nulls_first", "nulls_last"))
                .equals("nulls_first")
            : ascending);
  }

  private static JsonNode sortOrderJson(Layout.SortOrder order) {
    return Json.object()
        .put("direction", order.ascending() ? "asc" : "desc")
        .put("nullOrdering", order.nullsFirst() ? "nulls_first" : "nulls_last")
        .set("sortTerm", GravitinoColumns.write(order.term()));
  }

  private static Distribution distribution(Fields json) {
    return new Distribution(
        json.has("strategy")
            ? json.choice("strategy", Distribution.Strategy.class)
            : Distribution.Strategy.HASH,
        // Gravitino's "automatic" is -1.
        Math.max(0, json.integer("number", 0)),
        GravitinoColumns.arguments(json));
  }

  private static JsonNode indexJson(Layout.Index index) {
    ObjectNode json = Json.object().put("indexType", index.kind().name());
    if (index.name() != null) {
      json.put("name", index.name());
    }
    return json.set("fieldNames", paths(index.fields()));
  }

  private static Expression sized(String function, int size, List<Expression.Field> fields) {
    return new Expression.Call(
        function,
        Stream.<Expression>concat(
                Stream.of(new Expression.Literal(Type.INT, Integer.toString(size))),
                fields.stream())
            .toList());
  }

  private static Expression.Field field(Fields json) {
    return new Expression.Field(json.texts("fieldName"));
  }

  public static List<Expression.Field> fields(Fields json) {
    return json.items(
        "fieldNames",
        (path, at) -> {
          if (!path.isArray() || !path.valueStream().allMatch(JsonNode::isTextual)) {
            throw json.invalid(at, "must be an array of strings");
          }
          return new Expression.Field(path.valueStream().map(JsonNode::textValue).toList());
        });
  }

  private static JsonNode paths(List<Expression.Field> fields) {
    return Json.array(fields, field -> Json.strings(field.path()));
  }
}
