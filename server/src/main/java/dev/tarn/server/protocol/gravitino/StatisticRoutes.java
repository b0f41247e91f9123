package dev.tarn.server.protocol.gravitino;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.ColumnStatistics;
import dev.tarn.api.maintenance.Statistics;
import dev.tarn.api.maintenance.Statistics.Custom;
import dev.tarn.api.maintenance.Statistics.Update;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.type.Type;
import dev.tarn.engine.Previews;
import dev.tarn.engine.value.ValueText;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's statistics: the reserved ones of its last analysis, and the custom ones of users. */
final class StatisticRoutes {
  private static final String OF_TABLE =
      MetalakeRoutes.ONE + "/objects" + MetadataObjects.ONE + "/statistics";
  private static final String OF_PARTITIONS = OF_TABLE + "/partitions";
  private static final String ROWS = "row_count";
  private static final String VERSION = "analyzed_version";
  private static final String STALE = "stale";
  private static final String COLUMN = "column.";

  private StatisticRoutes() {}

  static void add(Routes routes) {
    routes.get(OF_TABLE, call -> onTable(call, table -> list(call, table)));
    routes.get(OF_PARTITIONS, call -> onTable(call, table -> listPartitions(call, table)));
    routes.add("PUT", OF_TABLE, call -> update(call, updates(null, call.body().object("updates"))));
    routes.add(
        "PUT",
        OF_PARTITIONS,
        call ->
            update(
                call,
                call.body().objects("updates").stream()
                    .flatMap(
                        each -> updates(each.text("partitionName"), each.object("statistics")))));
    routes.add("POST", OF_TABLE, call -> drop(call, keys(null, call.body().texts("names"))));
    routes.add(
        "POST",
        OF_PARTITIONS,
        call ->
            drop(
                call,
                call.body().objects("drops").stream()
                    .flatMap(
                        each -> keys(each.text("partitionName"), each.texts("statisticNames")))));
  }

  private static JsonNode list(Call call, Name table) {
    List<Custom> custom = call.tarn().statistics().custom(table);
    ArrayNode all = Json.object().arrayNode();
    analysis(call, table).ifPresent(analysis -> addReserved(analysis, all));
    custom.stream()
        .filter(each -> each.key().partition() == null)
        .forEach(each -> all.add(json(each)));
    return GravitinoJson.ok("statistics", all);
  }

  /** A table whose files this server cannot read still has its custom statistics. */
  private static Optional<TableStatistics> analysis(Call call, Name table) {
    try {
      return new Previews(call.tarn(), call.tarn().isConfinedToTableFolders())
          .statistics(call.tarn().tables().load(table));
    } catch (UnsupportedException | StorageException e) {
      return Optional.empty();
    }
  }

  private static void addReserved(TableStatistics analysis, ArrayNode all) {
    ObjectNode values =
        Json.object()
            .put(VERSION, analysis.version())
            .put(STALE, analysis.stale())
            .put(ROWS, analysis.rows());
    analysis.columns().forEach(column -> values.set(COLUMN + column.name(), json(column)));
    Audit audit = new Audit("tarn", analysis.analyzedAt(), "tarn", analysis.analyzedAt());
    values.removeNulls().forEachEntry((name, value) -> all.add(json(name, value, true, audit)));
  }

  private static JsonNode json(ColumnStatistics column) {
    return Json.object()
        .put("null_count", column.nulls())
        .put("distinct_count", column.distinct())
        .put("min", text(column.min(), column.type()))
        .put("max", text(column.max(), column.type()))
        .put("average_length", column.averageLength())
        .put("max_length", column.maxLength())
        .removeNulls();
  }

  private static @Nullable String text(@Nullable Object value, Type type) {
    return value == null ? null : ValueText.text(value, type);
  }

  private static JsonNode listPartitions(Call call, Name table) {
    String from = call.optionalQuery("from");
    String to = call.optionalQuery("to");
    boolean withFrom = !call.hasQuery("fromInclusive") || call.flag("fromInclusive");
    boolean withTo = call.flag("toInclusive");
    ArrayNode partitions = Json.object().arrayNode();
    Map<String, ArrayNode> lists = new LinkedHashMap<>();
    for (Custom each : call.tarn().statistics().custom(table)) {
      String partition = each.key().partition();
      if (partition != null
          && inOrder(from, partition, withFrom)
          && inOrder(partition, to, withTo)) {
        lists
            .computeIfAbsent(
                partition,
                name -> partitions.addObject().put("partitionName", name).putArray("statistics"))
            .add(json(each));
      }
    }
    return GravitinoJson.ok("partitionStatistics", partitions);
  }

  private static boolean inOrder(@Nullable String low, @Nullable String high, boolean orEqual) {
    return low == null || high == null || PageRequest.ORDER.compare(low, high) < (orEqual ? 1 : 0);
  }

  private static JsonNode json(Custom custom) {
    JsonNode value = Json.parse(custom.json().getBytes(UTF_8), "A statistic");
    return json(custom.key().name(), value, false, custom.audit());
  }

  private static JsonNode json(String name, JsonNode value, boolean reserved, Audit audit) {
    ObjectNode json =
        Json.object().put("name", name).put("reserved", reserved).put("modifiable", !reserved);
    json.set("value", value);
    return json.set("audit", GravitinoJson.audit(audit));
  }

  private static Stream<Update> updates(@Nullable String partition, Fields values) {
    return values
        .node()
        .propertyStream()
        .map(
            value ->
                new Update(
                    new Statistics.Key(partition, value.getKey()),
                    new String(Json.bytes(value.getValue()), UTF_8)));
  }

  private static Stream<Statistics.Key> keys(@Nullable String partition, List<String> names) {
    return names.stream().map(name -> new Statistics.Key(partition, name));
  }

  private static Reply update(Call call, Stream<Update> given) {
    List<Update> updates = given.toList();
    return ifCustom(
        updates.stream().map(Update::key).toList(),
        () ->
            onTable(
                call,
                table -> {
                  call.tarn().statistics().update(table, updates);
                  return GravitinoJson.OK;
                }));
  }

  private static Reply drop(Call call, Stream<Statistics.Key> given) {
    List<Statistics.Key> keys = given.toList();
    return ifCustom(
        keys,
        () ->
            onTable(
                call,
                table ->
                    Json.object()
                        .put("code", 0)
                        .put("dropped", call.tarn().statistics().drop(table, keys))));
  }

  /** Clients have an exception for each of the two refusals. */
  private static Reply ifCustom(List<Statistics.Key> keys, Supplier<JsonNode> change) {
    for (Statistics.Key key : keys) {
      String name = key.name();
      if (List.of(ROWS, VERSION, STALE).contains(name) || name.startsWith(COLUMN)) {
        return GravitinoProtocol.error(
            409,
            1006,
            "UnmodifiableStatistic",
            "The statistic '%s' is reserved. 'tarn table analyze' computes it.".formatted(name));
      }
      if (!name.startsWith(Statistics.CUSTOM_PREFIX)) {
        return GravitinoProtocol.error(
            400,
            1001,
            "IllegalStatisticName",
            "The name of a custom statistic starts with '%s', and '%s' does not."
                .formatted(Statistics.CUSTOM_PREFIX, name));
      }
    }
    return Reply.json(200, change.get());
  }

  private static JsonNode onTable(Call call, Function<Name, JsonNode> work) {
    return MetadataObjects.on(
        call,
        object -> {
          if (object.kind() != ObjectKind.TABLE) {
            throw new UnsupportedException(
                "Only a table has statistics, and this is a " + object.kind().noun() + ".");
          }
          return work.apply(object.name());
        });
  }
}
