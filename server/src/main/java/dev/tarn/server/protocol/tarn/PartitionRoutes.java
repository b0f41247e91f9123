package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.act;
import static dev.tarn.server.protocol.tarn.Requests.body;
import static dev.tarn.server.protocol.tarn.Requests.json;
import static dev.tarn.server.protocol.tarn.Requests.name;
import static dev.tarn.server.protocol.tarn.Requests.page;
import static dev.tarn.server.protocol.tarn.Requests.parent;

import dev.tarn.api.PageRequest;
import dev.tarn.api.table.HiveStatistics;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.PartitionFilter;
import dev.tarn.api.table.Partitions;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Partitions. Most routes take a table's name. One partition has that name and one more part. */
final class PartitionRoutes {
  private static final String ONE = "/partitions/:name";

  private PartitionRoutes() {}

  static void add(Routes routes) {
    addReads(routes);
    routes.post(ONE + "/add", call -> json(of(call).add(name(call), definitions(call))));
    routes.post(
        ONE + "/add-missing", call -> json(of(call).addMissing(name(call), definitions(call))));
    routes.post(ONE + "/discover", call -> json(of(call).discover(name(call))));
    routes.post(ONE + "/alter", call -> json(of(call).alter(name(call), definitions(call))));
    routes.post(
        ONE + "/rename",
        call ->
            ModelJson.write(
                of(call)
                    .rename(
                        name(call).parent(),
                        name(call).last(),
                        body(call, PartitionDefinition.class))));
    act(routes, ONE + "/drop", call -> of(call).drop(name(call).parent(), name(call).last()));
    act(
        routes,
        ONE + "/drop-all",
        call -> of(call).drop(name(call), names(call), call.body().flag("keepFiles", false)));
    act(
        routes,
        ONE + "/set-statistics",
        call -> of(call).setStatistics(name(call), list(call, "statistics", HiveStatistics.class)));
    act(
        routes,
        ONE + "/drop-statistics",
        call ->
            of(call)
                .dropStatistics(
                    name(call),
                    field(call, "partition", String.class),
                    list(call, "columns", String.class)));
  }

  private static void addReads(Routes routes) {
    routes.get(
        "/partitions",
        call ->
            json(
                call.flag("names")
                    ? of(call).names(parent(call), page(call))
                    : of(call).list(parent(call), page(call))));
    routes.get(ONE, call -> ModelJson.write(of(call).load(name(call).parent(), name(call).last())));
    routes.post(ONE + "/find", call -> json(of(call).find(name(call), names(call))));
    routes.post(
        ONE + "/match",
        call ->
            json(
                of(call)
                    .list(
                        name(call),
                        field(call, "filter", PartitionFilter.class),
                        field(call, "page", PageRequest.class))));
    routes.post(
        ONE + "/match-names",
        call ->
            json(
                of(call)
                    .names(
                        name(call),
                        field(call, "filter", PartitionFilter.class),
                        field(call, "page", PageRequest.class))));
    routes.post(ONE + "/statistics", call -> json(of(call).statistics(name(call), names(call))));
  }

  private static Partitions of(Call call) {
    return call.tarn().partitions();
  }

  private static List<PartitionDefinition> definitions(Call call) {
    return list(call, "partitions", PartitionDefinition.class);
  }

  private static List<String> names(Call call) {
    return list(call, "partitions", String.class);
  }

  private static <T> List<T> list(Call call, String field, Class<T> type) {
    return ModelJson.readList(call.body().value(field), type);
  }

  private static <T> T field(Call call, String field, Class<T> type) {
    return ModelJson.read(call.body().value(field), type);
  }
}
