package dev.tarn.server.protocol.unity;

import static dev.tarn.server.protocol.unity.UnityRequests.DELETED;
import static dev.tarn.server.protocol.unity.UnityRequests.changes;
import static dev.tarn.server.protocol.unity.UnityRequests.fullName;
import static dev.tarn.server.protocol.unity.UnityRequests.metalake;
import static dev.tarn.server.protocol.unity.UnityRequests.newName;
import static dev.tarn.server.protocol.unity.UnityRequests.owned;
import static dev.tarn.server.protocol.unity.UnityRequests.page;
import static dev.tarn.server.protocol.unity.UnityRequests.pageJson;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;

/** Schemas directly under a catalog. Unity's names cannot reach nested ones. */
final class SchemaRoutes {
  private SchemaRoutes() {}

  static void add(Routes routes) {
    routes.get("/schemas", SchemaRoutes::list);
    routes.post("/schemas", call -> owned(call, UnityJson::schema, create(call, call.body())));
    routes.get(
        "/schemas/:name",
        call -> owned(call, UnityJson::schema, call.tarn().schemas().load(fullName(call, 2))));
    routes.patch(
        "/schemas/:name",
        call ->
            owned(
                call,
                UnityJson::schema,
                call.tarn().schemas().alter(fullName(call, 2), changes(call.body()))));
    routes.delete(
        "/schemas/:name",
        Routes.answering(
            DELETED, call -> call.tarn().schemas().drop(fullName(call, 2), call.flag("force"))));
  }

  private static JsonNode list(Call call) {
    Name catalog = metalake(call).child(call.query("catalog_name"));
    return pageJson(
        call,
        "schemas",
        call.tarn().schemas().list(catalog, page(call)),
        each -> owned(call, UnityJson::schema, each));
  }

  private static SchemaInfo create(Call call, Fields body) {
    Name name = metalake(call).child(body.text("catalog_name")).child(newName(body, "name"));
    return call.tarn()
        .schemas()
        .create(
            name,
            new SchemaDefinition(
                body.optionalText("comment"),
                body.properties("properties"),
                body.optionalText("storage_root")));
  }
}
