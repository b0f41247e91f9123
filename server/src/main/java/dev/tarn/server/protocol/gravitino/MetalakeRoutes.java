package dev.tarn.server.protocol.gravitino;

import static dev.tarn.server.protocol.gravitino.GravitinoJson.OK;
import static dev.tarn.server.protocol.gravitino.GravitinoJson.dropped;
import static dev.tarn.server.protocol.gravitino.GravitinoJson.ok;
import static dev.tarn.server.protocol.gravitino.GravitinoNames.metalake;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.DropMode;
import dev.tarn.api.MetalakeInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;

/** Metalakes. */
final class MetalakeRoutes {
  static final String ONE = "/metalakes/:metalake";

  private MetalakeRoutes() {}

  static void add(Routes routes) {
    routes.get(
        "/metalakes",
        call ->
            ok(
                "metalakes",
                Json.array(Page.all(call.tarn().metalakes()::list), MetalakeRoutes::json)));
    routes.post("/metalakes", call -> answer(create(call, call.body())));
    routes.get(ONE, call -> answer(call.tarn().metalakes().load(metalake(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn()
                    .metalakes()
                    .alter(metalake(call), Updates.of(call, ObjectKind.METALAKE))));
    routes.patch(
        ONE,
        Routes.answering(
            OK,
            call -> call.tarn().metalakes().setInUse(metalake(call), call.body().flag("inUse"))));
    routes.delete(
        ONE,
        call ->
            dropped(
                ObjectKind.METALAKE,
                () -> call.tarn().metalakes().drop(metalake(call), dropMode(call))));
  }

  static DropMode dropMode(Call call) {
    return call.flag("force") ? DropMode.FORCE : DropMode.IF_DISABLED_AND_EMPTY;
  }

  private static MetalakeInfo create(Call call, Fields body) {
    String name = GravitinoNames.checkNew(ObjectKind.METALAKE, body.text("name"));
    return call.tarn()
        .metalakes()
        .create(name, body.optionalText("comment"), body.properties("properties"));
  }

  private static JsonNode answer(MetalakeInfo metalake) {
    return ok("metalake", json(metalake));
  }

  private static JsonNode json(MetalakeInfo metalake) {
    return GravitinoJson.object(metalake, metalake.inUse());
  }
}
