package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.act;
import static dev.tarn.server.protocol.tarn.Requests.json;
import static dev.tarn.server.protocol.tarn.Requests.name;

import dev.tarn.api.Name;
import dev.tarn.api.maintenance.Statistics;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import dev.tarn.server.sql.ServerSql;
import java.util.List;

/** {@link Statistics}, and a table's health. */
final class StatisticsRoutes {
  private static final String TABLE = "/tables/:name";

  private StatisticsRoutes() {}

  static void add(Routes routes) {
    routes.get(
        TABLE + "/size", call -> json(call.tarn().statistics().size(name(call)).stream().toList()));
    routes.get(
        TABLE + "/custom-statistics", call -> json(call.tarn().statistics().custom(name(call))));
    act(
        routes,
        TABLE + "/update-statistics",
        call ->
            call.tarn()
                .statistics()
                .update(name(call), list(call, "updates", Statistics.Update.class)));
    routes.post(
        TABLE + "/drop-statistics",
        call ->
            Json.object()
                .put(
                    "dropped",
                    call.tarn()
                        .statistics()
                        .drop(name(call), list(call, "keys", Statistics.Key.class))));
  }

  static void addHealth(Routes routes, ServerSql workers) {
    routes.add(
        "GET",
        TABLE + "/health",
        call -> {
          // A stranger gets no worker.
          Name table = call.tarn().tables().load(name(call)).name();
          return Reply.lines(
              out -> workers.health(call.tarn().caller(), table, out, out::whenGone));
        });
  }

  private static <T> List<T> list(Call call, String field, Class<T> type) {
    return ModelJson.readList(call.body().value(field), type);
  }
}
