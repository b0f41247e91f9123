package dev.tarn.server.protocol.tarn;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.TableChange;
import dev.tarn.api.ViewChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.table.PartitionDefinition;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.json.Failure;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.function.Consumer;

/**
 * The Java API's operations, one route each. An object is addressed by its full name in one path
 * segment, reads are GETs, and every change is a POST of an action.
 */
public final class TarnProtocol implements Protocol {
  private static final JsonNode DONE = Json.object();

  @Override
  public String name() {
    return "tarn";
  }

  @Override
  public List<String> prefixes() {
    return List.of("/api/tarn/v1");
  }

  @Override
  public void addRoutes(Routes routes) {
    addMetalakes(routes);
    addCatalogs(routes);
    addSchemas(routes);
    addTables(routes);
    addViews(routes);
    addTopics(routes);
    addPartitions(routes);
  }

  @Override
  public Reply render(TarnException failure) {
    int status =
        switch (failure.reason()) {
          case INVALID_ARGUMENT, UNSUPPORTED -> 400;
          case FORBIDDEN -> 403;
          case NOT_FOUND -> 404;
          case ALREADY_EXISTS, NOT_EMPTY, IN_USE, NOT_IN_USE, CONFLICT -> 409;
          case OUTCOME_UNKNOWN, INTERNAL -> 500;
          case SOURCE -> 502;
          case UNAVAILABLE -> 503;
          case STORAGE -> 507;
        };
    return Reply.json(status, ModelJson.write(Failure.of(failure)));
  }

  @Override
  public Reply render(int status, String message) {
    TarnException.Reason reason =
        status == 403 ? TarnException.Reason.FORBIDDEN : TarnException.Reason.INVALID_ARGUMENT;
    return Reply.json(status, ModelJson.write(new Failure(reason, null, null, message)));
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

  private static void addTables(Routes routes) {
    routes.get(
        "/tables",
        call ->
            json(
                call.flag("names")
                    ? call.tarn().tables().names(parent(call), page(call))
                    : call.tarn().tables().list(parent(call), page(call))));
    routes.get("/tables/:name", call -> json(call.tarn().tables().load(name(call))));
    routes.get(
        "/table-ids/:id",
        call -> json(call.tarn().tables().loadById(Ids.parse(call.segment("id")))));
    routes.post(
        "/tables/:name/create",
        call -> json(call.tarn().tables().create(name(call), body(call, TableDefinition.class))));
    routes.post(
        "/tables/:name/register",
        call -> json(call.tarn().tables().register(name(call), body(call, TableDefinition.class))));
    routes.post(
        "/tables/:name/alter",
        call -> json(call.tarn().tables().alter(name(call), changes(call, TableChange.class))));
    act(routes, "/tables/:name/drop", call -> call.tarn().tables().drop(name(call)));
    act(routes, "/tables/:name/purge", call -> call.tarn().tables().purge(name(call)));
    routes.get(
        "/table-documents/:name", call -> ModelJson.write(call.tarn().commits().load(name(call))));
    routes.post(
        "/table-documents/:name/commit",
        call ->
            ModelJson.write(call.tarn().commits().commit(name(call), call.body().text("request"))));
  }

  private static void addViews(Routes routes) {
    routes.get(
        "/views",
        call ->
            json(
                call.flag("names")
                    ? call.tarn().views().names(parent(call), page(call))
                    : call.tarn().views().list(parent(call), page(call))));
    routes.get("/views/:name", call -> json(call.tarn().views().load(name(call))));
    routes.get(
        "/views/:name/versions",
        call -> json(new Page<>(call.tarn().views().versions(name(call)), null)));
    routes.post(
        "/views/:name/create",
        call -> json(call.tarn().views().create(name(call), body(call, ViewDefinition.class))));
    routes.post(
        "/views/:name/alter",
        call -> json(call.tarn().views().alter(name(call), changes(call, ViewChange.class))));
    act(routes, "/views/:name/drop", call -> call.tarn().views().drop(name(call)));
  }

  private static void addTopics(Routes routes) {
    routes.get(
        "/topics",
        call ->
            json(
                call.flag("names")
                    ? call.tarn().topics().names(parent(call), page(call))
                    : call.tarn().topics().list(parent(call), page(call))));
    routes.get("/topics/:name", call -> json(call.tarn().topics().load(name(call))));
    routes.post(
        "/topics/:name/create",
        call -> json(call.tarn().topics().create(name(call), body(call, TopicDefinition.class))));
    routes.post(
        "/topics/:name/alter",
        call -> json(call.tarn().topics().alter(name(call), changes(call, Change.class))));
    act(routes, "/topics/:name/drop", call -> call.tarn().topics().drop(name(call)));
  }

  /** Partitions are added to a table's name. One that exists has that name and one more part. */
  private static void addPartitions(Routes routes) {
    routes.get(
        "/partitions",
        call ->
            json(
                call.flag("names")
                    ? call.tarn().partitions().names(parent(call), page(call))
                    : call.tarn().partitions().list(parent(call), page(call))));
    routes.get(
        "/partitions/:name",
        call ->
            ModelJson.write(call.tarn().partitions().load(name(call).parent(), name(call).last())));
    routes.post(
        "/partitions/:name/add",
        call -> {
          List<PartitionDefinition> partitions =
              ModelJson.readList(call.body().value("partitions"), PartitionDefinition.class);
          return json(new Page<>(call.tarn().partitions().add(name(call), partitions), null));
        });
    act(
        routes,
        "/partitions/:name/drop",
        call -> call.tarn().partitions().drop(name(call).parent(), name(call).last()));
  }

  private static void act(Routes routes, String path, Consumer<Call> action) {
    routes.post(path, Routes.answering(DONE, action));
  }

  private static Name name(Call call) {
    return Name.parse(call.segment("name"));
  }

  private static Name parent(Call call) {
    return Name.parse(call.query("parent"));
  }

  private static String metalake(Name name) {
    if (name.size() != 1) {
      throw new InvalidArgumentException(
          "'" + name + "' is not a metalake's name, which has one part.");
    }
    return name.last();
  }

  private static PageRequest page(Call call) {
    return new PageRequest(call.optionalQuery("after"), call.pageSize("size"));
  }

  private static <T> T body(Call call, Class<T> type) {
    return ModelJson.read(call.body().node(), type);
  }

  private static <T> List<T> changes(Call call, Class<T> type) {
    return ModelJson.readList(call.body().value("changes"), type);
  }

  private static JsonNode json(ObjectInfo object) {
    return ModelJson.write(object);
  }

  private static JsonNode json(Page<?> page) {
    return Json.object().put("next", page.next()).set("items", ModelJson.write(page.items()));
  }
}
