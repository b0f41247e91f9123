package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.storage.Lease;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import dev.tarn.json.delta.DeltaConflict;
import dev.tarn.json.delta.DeltaRequest;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import dev.tarn.storage.routing.StorageServices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;

/** The routes of {@code /delta/v1}. */
final class DeltaRoutes {
  private static final String SCHEMA = "/catalogs/:catalog/schemas/:schema";
  private static final String TABLE = SCHEMA + "/tables/:table";
  private static final List<String> OPERATIONS = List.of("READ", "READ_WRITE");

  private final Routes routes;
  private final List<String> endpoints = new ArrayList<>();

  private DeltaRoutes(Routes routes) {
    this.routes = routes;
  }

  static void add(Routes routes) {
    DeltaRoutes delta = new DeltaRoutes(routes);
    routes.get("/config", delta::config);
    delta.answer("POST", SCHEMA + "/staging-tables", DeltaRoutes::stage);
    delta.answer("POST", SCHEMA + "/tables", DeltaRoutes::create);
    delta.answer("GET", TABLE, DeltaRoutes::load);
    routes.cache(TABLE);
    delta.answer("POST", TABLE, DeltaRoutes::update);
    delta.perform("DELETE", TABLE, call -> TableRoutes.drop(call, name(call)));
    delta.perform("HEAD", TABLE, call -> TableRoutes.load(call, name(call)));
    delta.perform("POST", TABLE + "/rename", DeltaRoutes::rename);
    delta.perform("POST", TABLE + "/metrics", DeltaRoutes::acceptMetrics);
    delta.answer(
        "GET",
        TABLE + "/credentials",
        call ->
            credentials(
                forTable(call, call.tarn().tables().load(name(call)).id(), operation(call))));
    delta.answer("GET", "/staging-tables/:table_id/credentials", DeltaRoutes::stagedCredentials);
    delta.answer("GET", "/temporary-path-credentials", DeltaRoutes::pathCredentials);
  }

  private void answer(String method, String path, Function<Call, JsonNode> handler) {
    advertise(method, path, call -> Reply.json(200, handler.apply(call)));
  }

  private void perform(String method, String path, Consumer<Call> action) {
    advertise(
        method,
        path,
        call -> {
          action.accept(call);
          return Reply.empty(204);
        });
  }

  private void advertise(String method, String path, Function<Call, Reply> handler) {
    routes.add(method, path, handler);
    endpoints.add(method + " /v1" + path.replaceAll(":(\\w+)", "{$1}"));
  }

  private JsonNode config(Call call) {
    call.tarn().catalogs().load(UnityRequests.metalake(call).child(call.query("catalog")));
    String offered = call.query("protocol-versions");
    if (Arrays.stream(offered.split(",", -1))
        .noneMatch(version -> version.strip().matches("1\\.\\d+"))) {
      throw new InvalidArgumentException(
          "This server speaks version 1.0 of the Delta API, which 'protocol-versions' (%s) does not cover."
              .formatted(offered));
    }
    return Json.object().put("protocol-version", "1.0").set("endpoints", Json.strings(endpoints));
  }

  private static JsonNode stage(Call call) {
    Fields staged = new DeltaTables(call.tarn()).stage(newName(call));
    return ((ObjectNode) staged.node())
        .setAll(credentials(forTable(call, Ids.parse(staged.text("table-id")), "READ_WRITE")));
  }

  private static JsonNode create(Call call) {
    Name name = newName(call);
    Fields document = new DeltaTables(call.tarn()).create(name, new DeltaRequest.V1(call.body()));
    return json(call.tarn().tables().load(name), document);
  }

  private static JsonNode load(Call call) {
    TableInfo table = table(call);
    return json(table, new DeltaTables(call.tarn()).document(table));
  }

  private static JsonNode update(Call call) {
    TableInfo table = table(call);
    for (Fields requirement : call.body().objects("requirements")) {
      if (requirement.text("type").equalsIgnoreCase("assert-table-uuid")
          && !Ids.parse(requirement.text("uuid")).equals(table.id())) {
        throw DeltaConflict.REQUIREMENT.failure(
            "Table %s has the id %s, not %s, so it was replaced. Load it again."
                .formatted(table.name().display(), table.id(), requirement.text("uuid")));
      }
    }
    Fields document = new DeltaTables(call.tarn()).commit(table, new DeltaRequest.V1(call.body()));
    try {
      return json(call.tarn().tables().loadById(table.id()), document);
    } catch (TarnException e) {
      // It was dropped just now, say. The commit stands, so the answer may not be a refusal.
      return json(table, document);
    }
  }

  private static void rename(Call call) {
    Name name = name(call);
    List<Change> rename = List.of(Change.rename(UnityRequests.newName(call.body(), "new-name")));
    if (TableRoutes.load(call, name) instanceof ViewInfo) {
      call.tarn().views().alter(name, rename);
    } else {
      call.tarn().tables().alter(name, rename);
    }
  }

  /** Reports are for a catalog that schedules maintenance, so they are checked and not kept. */
  private static void acceptMetrics(Call call) {
    TableInfo table = table(call);
    if (!Ids.parse(call.body().text("table-id")).equals(table.id())) {
      throw call.body()
          .invalid(
              "table-id", "must be %s, the id of %s".formatted(table.id(), table.name().display()));
    }
  }

  private static JsonNode stagedCredentials(Call call) {
    UUID id = Ids.parse(call.segment("table_id"));
    if (call.tarn().stagedTables().find(id).isEmpty()) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          null,
          "No table is staged under the id %s. Once one is created, ask for its credentials by name."
              .formatted(id));
    }
    return credentials(forTable(call, id, "READ_WRITE"));
  }

  private static JsonNode pathCredentials(Call call) {
    String operation = operation(call);
    ObjectNode request =
        Json.object().put("url", call.query("location")).put("operation", "PATH_" + operation);
    return credentials(
        new Grant(operation, CredentialRoutes.forPath(call, Fields.of(request, ""))));
  }

  /** A lease, as the classic API would be asked for it. */
  private record Grant(String operation, Lease lease) {}

  private static Grant forTable(Call call, UUID id, String operation) {
    ObjectNode request = Json.object().put("table_id", id.toString()).put("operation", operation);
    return new Grant(operation, CredentialRoutes.forTable(call, Fields.of(request, "")));
  }

  private static ObjectNode credentials(Grant grant) {
    ObjectNode json = Json.object();
    ObjectNode config =
        json.putArray("storage-credentials")
            .addObject()
            .put("prefix", grant.lease().url())
            .put("operation", grant.operation())
            .put("expiration-time-ms", grant.lease().expires().toEpochMilli())
            .putObject("config");
    StorageServices.formsOf(grant.lease()).unityDelta(grant.lease()).forEach(config::put);
    return json;
  }

  private static String operation(Call call) {
    return Fields.of(Json.object().put("operation", call.query("operation")), "")
        .choice("operation", OPERATIONS);
  }

  private static JsonNode json(TableInfo table, Fields document) {
    document
        .node()
        .withObjectProperty("metadata")
        .put("table-uuid", table.id().toString())
        .put("table-type", table.managed() ? "MANAGED" : "EXTERNAL")
        .put("created-time", table.audit().createdAt().toEpochMilli())
        .put("updated-time", table.audit().updatedAt().toEpochMilli());
    return document.node();
  }

  private static TableInfo table(Call call) {
    ObjectInfo found = TableRoutes.load(call, name(call));
    if (!DeltaTables.isDelta(found)) {
      throw new UnsupportedException(
          "%s is not a Delta table. Load it through /tables.".formatted(found.name().display()));
    }
    return (TableInfo) found;
  }

  private static Name schema(Call call) {
    return UnityRequests.metalake(call)
        .child(call.segment("catalog"))
        .child(call.segment("schema"));
  }

  private static Name name(Call call) {
    return schema(call).child(call.segment("table"));
  }

  private static Name newName(Call call) {
    return schema(call).child(UnityRequests.newName(call.body(), "name"));
  }
}
