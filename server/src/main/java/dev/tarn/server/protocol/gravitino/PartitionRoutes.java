package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionInfo;
import dev.tarn.api.table.Partitions;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.gravitino.GravitinoColumns;
import dev.tarn.json.gravitino.GravitinoLayouts;
import dev.tarn.json.gravitino.GravitinoTypes;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.stream.IntStream;

/** A table's partitions, all of which are what this protocol calls identity partitions. */
final class PartitionRoutes {
  private static final String ALL = SchemaRoutes.ONE + "/tables/:table/partitions";
  private static final String ONE = ALL + "/:partition";
  private static final String IDENTITY = "identity";

  private PartitionRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, call -> list(call, call.tarn().partitions()));
    routes.post(
        ALL,
        call ->
            answer(
                call.tarn()
                    .partitions()
                    .add(
                        table(call),
                        call.body().objects("partitions").stream()
                            .map(PartitionRoutes::definition)
                            .toList())));
    routes.get(
        ONE,
        call ->
            GravitinoJson.ok(
                "partition",
                json(call.tarn().partitions().load(table(call), call.segment("partition")))));
    routes.delete(
        ONE,
        call ->
            GravitinoJson.dropped(
                ObjectKind.PARTITION,
                () -> call.tarn().partitions().drop(table(call), call.segment("partition"))));
  }

  private static JsonNode list(Call call, Partitions partitions) {
    Name table = table(call);
    return call.flag("details")
        ? answer(Page.all(page -> partitions.list(table, page)))
        : GravitinoJson.ok(
            "names", Json.strings(Page.<String>all(page -> partitions.names(table, page))));
  }

  private static PartitionDefinition definition(Fields json) {
    json.choice("type", List.of(IDENTITY));
    List<Expression.Field> fields = GravitinoLayouts.fields(json);
    List<Fields> literals = json.objects("values");
    if (literals.size() != fields.size()
        || fields.stream().anyMatch(field -> field.path().size() > 1)) {
      throw json.invalid(
          "values", "must have one value for each of 'fieldNames', which are top-level columns");
    }
    return new PartitionDefinition(
        IntStream.range(0, fields.size())
            .mapToObj(i -> value(fields.get(i).toString(), literals.get(i)))
            .toList(),
        json.properties("properties"));
  }

  private static PartitionDefinition.Value value(String column, Fields literal) {
    literal.choice("type", List.of("literal"));
    Type type = GravitinoTypes.read(literal, "dataType");
    return new PartitionDefinition.Value(
        column, type, type.equals(Type.NULL) ? null : literal.optionalText("value"));
  }

  private static Name table(Call call) {
    return GravitinoNames.member(call, "table");
  }

  private static JsonNode answer(List<PartitionInfo> partitions) {
    return GravitinoJson.ok("partitions", Json.array(partitions, PartitionRoutes::json));
  }

  private static JsonNode json(PartitionInfo partition) {
    List<PartitionDefinition.Value> values = partition.definition().values();
    ObjectNode json = Json.object().put("type", IDENTITY).put("name", partition.name());
    json.set("fieldNames", Json.array(values, value -> Json.strings(List.of(value.column()))));
    json.set(
        "values",
        Json.array(
            values,
            value ->
                GravitinoColumns.write(
                    new Expression.Literal(
                        value.text() == null ? Type.NULL : value.type(), value.text()))));
    return json.set("properties", Json.object(partition.definition().properties()));
  }
}
