package dev.tarn.server.protocol.gravitino;

import static dev.tarn.server.protocol.gravitino.GravitinoJson.OK;
import static dev.tarn.server.protocol.gravitino.GravitinoJson.dropped;
import static dev.tarn.server.protocol.gravitino.GravitinoJson.ok;
import static dev.tarn.server.protocol.gravitino.GravitinoNames.catalog;
import static dev.tarn.server.protocol.gravitino.GravitinoNames.metalake;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.CatalogType;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.Locale;

/** Catalogs. */
final class CatalogRoutes {
  private static final String ALL = "/metalakes/:metalake/catalogs";
  static final String ONE = ALL + "/:catalog";

  private CatalogRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, CatalogRoutes::list);
    routes.post(
        ALL, call -> answer(call.tarn().catalogs().create(newName(call), definition(call.body()))));
    routes.post(
        ALL + "/testConnection",
        Routes.answering(
            OK, call -> call.tarn().catalogs().test(newName(call), definition(call.body()))));
    routes.get(ONE, call -> answer(call.tarn().catalogs().load(catalog(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn().catalogs().alter(catalog(call), Updates.of(call, ObjectKind.CATALOG))));
    routes.patch(
        ONE,
        Routes.answering(
            OK, call -> call.tarn().catalogs().setInUse(catalog(call), call.body().flag("inUse"))));
    routes.delete(
        ONE,
        call ->
            dropped(
                ObjectKind.CATALOG,
                () -> call.tarn().catalogs().drop(catalog(call), MetalakeRoutes.dropMode(call))));
  }

  private static JsonNode list(Call call) {
    List<CatalogInfo> catalogs =
        Page.all(page -> call.tarn().catalogs().list(metalake(call), page));
    return call.flag("details")
        ? ok("catalogs", Json.array(catalogs, CatalogRoutes::json))
        : GravitinoJson.identifiers(catalogs);
  }

  private static Name newName(Call call) {
    return Name.of(
        metalake(call), GravitinoNames.checkNew(ObjectKind.CATALOG, call.body().text("name")));
  }

  private static CatalogDefinition definition(Fields body) {
    return new CatalogDefinition(
        body.choice("type", CatalogType.class),
        body.optionalText("provider"),
        body.optionalText("comment"),
        body.properties("properties"),
        null);
  }

  private static JsonNode answer(CatalogInfo catalog) {
    return ok("catalog", json(catalog));
  }

  private static JsonNode json(CatalogInfo catalog) {
    return GravitinoJson.object(catalog, catalog.inUse())
        .put("type", catalog.type().name().toLowerCase(Locale.ROOT))
        .put("provider", catalog.provider());
  }
}
