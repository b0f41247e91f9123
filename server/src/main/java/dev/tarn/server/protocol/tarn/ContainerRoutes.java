package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.act;
import static dev.tarn.server.protocol.tarn.Requests.body;
import static dev.tarn.server.protocol.tarn.Requests.changes;
import static dev.tarn.server.protocol.tarn.Requests.json;
import static dev.tarn.server.protocol.tarn.Requests.name;
import static dev.tarn.server.protocol.tarn.Requests.page;
import static dev.tarn.server.protocol.tarn.Requests.parent;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.server.http.Routes;

/** Metalakes, catalogs and schemas. */
final class ContainerRoutes {
  private ContainerRoutes() {}

  static void add(Routes routes) {
    addMetalakes(routes);
    addCatalogs(routes);
    addSchemas(routes);
  }

  private static void addMetalakes(Routes routes) {
    routes.get("/metalakes", call -> json(call.tarn().metalakes().list(page(call))));
    routes.get(
        "/metalakes/:name", call -> json(call.tarn().metalakes().load(metalake(name(call)))));
    routes.post(
        "/metalakes/:name/create",
        call ->
            json(
                call.tarn()
                    .metalakes()
                    .create(
                        metalake(name(call)),
                        call.body().optionalText("comment"),
                        call.body().properties("properties"))));
    routes.post(
        "/metalakes/:name/alter",
        call ->
            json(call.tarn().metalakes().alter(metalake(name(call)), changes(call, Change.class))));
    act(
        routes,
        "/metalakes/:name/use",
        call -> call.tarn().metalakes().setInUse(metalake(name(call)), call.body().flag("inUse")));
    act(
        routes,
        "/metalakes/:name/drop",
        call ->
            call.tarn()
                .metalakes()
                .drop(metalake(name(call)), call.body().choice("mode", DropMode.class)));
  }

  private static void addCatalogs(Routes routes) {
    routes.get(
        "/catalogs", call -> json(call.tarn().catalogs().list(metalake(parent(call)), page(call))));
    routes.get("/catalogs/:name", call -> json(call.tarn().catalogs().load(name(call))));
    routes.post(
        "/catalogs/:name/create",
        call ->
            json(call.tarn().catalogs().create(name(call), body(call, CatalogDefinition.class))));
    routes.post(
        "/catalogs/:name/alter",
        call -> json(call.tarn().catalogs().alter(name(call), changes(call, Change.class))));
    act(
        routes,
        "/catalogs/:name/test",
        call -> call.tarn().catalogs().test(name(call), body(call, CatalogDefinition.class)));
    act(
        routes,
        "/catalogs/:name/use",
        call -> call.tarn().catalogs().setInUse(name(call), call.body().flag("inUse")));
    act(
        routes,
        "/catalogs/:name/drop",
        call ->
            call.tarn().catalogs().drop(name(call), call.body().choice("mode", DropMode.class)));
  }

  private static void addSchemas(Routes routes) {
    routes.get("/schemas", call -> json(call.tarn().schemas().list(parent(call), page(call))));
    routes.get("/schemas/:name", call -> json(call.tarn().schemas().load(name(call))));
    routes.post(
        "/schemas/:name/create",
        call -> json(call.tarn().schemas().create(name(call), body(call, SchemaDefinition.class))));
    routes.post(
        "/schemas/:name/alter",
        call -> json(call.tarn().schemas().alter(name(call), changes(call, Change.class))));
    act(
        routes,
        "/schemas/:name/drop",
        call -> call.tarn().schemas().drop(name(call), call.body().flag("cascade", false)));
  }

  private static String metalake(Name name) {
    if (name.size() != 1) {
      throw new InvalidArgumentException(
          "'" + name + "' is not a metalake's name, which has one part.");
    }
    return name.last();
  }
}
