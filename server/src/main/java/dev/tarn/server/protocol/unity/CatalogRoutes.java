package dev.tarn.server.protocol.unity;

import static dev.tarn.server.protocol.unity.UnityRequests.DELETED;
import static dev.tarn.server.protocol.unity.UnityRequests.changes;
import static dev.tarn.server.protocol.unity.UnityRequests.metalake;
import static dev.tarn.server.protocol.unity.UnityRequests.newName;
import static dev.tarn.server.protocol.unity.UnityRequests.owned;
import static dev.tarn.server.protocol.unity.UnityRequests.page;
import static dev.tarn.server.protocol.unity.UnityRequests.pageJson;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;

/** Catalogs, and the metastore that holds them, which is a metalake. */
final class CatalogRoutes {
  private CatalogRoutes() {}

  static void add(Routes routes) {
    routes.get("/metastore_summary", CatalogRoutes::summary);
    routes.get(
        "/catalogs",
        call ->
            pageJson(
                call,
                "catalogs",
                call.tarn().catalogs().list(metalake(call).last(), page(call)),
                each -> owned(call, UnityJson::catalog, each)));
    routes.post("/catalogs", call -> owned(call, UnityJson::catalog, create(call, call.body())));
    routes.get(
        "/catalogs/:name",
        call -> owned(call, UnityJson::catalog, call.tarn().catalogs().load(name(call))));
    routes.patch(
        "/catalogs/:name",
        call ->
            owned(
                call,
                UnityJson::catalog,
                call.tarn().catalogs().alter(name(call), changes(call.body()))));
    routes.delete(
        "/catalogs/:name",
        Routes.answering(
            DELETED,
            call ->
                call.tarn()
                    .catalogs()
                    .drop(name(call), call.flag("force") ? DropMode.FORCE : DropMode.IF_EMPTY)));
  }

  private static JsonNode summary(Call call) {
    return Json.object()
        .put("metastore_id", call.tarn().metalakes().load(metalake(call).last()).id().toString());
  }

  private static CatalogInfo create(Call call, Fields body) {
    CatalogDefinition definition =
        new CatalogDefinition(
            CatalogType.RELATIONAL,
            CatalogDefinition.NATIVE,
            body.optionalText("comment"),
            body.properties("properties"),
            body.optionalText("storage_root"));
    return call.tarn().catalogs().create(metalake(call).child(newName(body, "name")), definition);
  }

  private static Name name(Call call) {
    return metalake(call).child(call.segment("name"));
  }
}
