package dev.tarn.server.protocol.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.json.Comments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.SchemaProperties;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Namespaces, which are schemas with their comment as a property. */
final class NamespaceRoutes {
  static final String ONE = "/namespaces/{namespace}";

  private static final String LOCATION = "location";

  private NamespaceRoutes() {}

  static void add(Endpoints endpoints) {
    endpoints.json("GET", "/namespaces", NamespaceRoutes::list);
    endpoints.change(
        "POST",
        "/namespaces",
        call -> Reply.json(200, json(create(call, call.body()))),
        (call, made) ->
            Reply.json(
                200,
                json(
                    call.tarn()
                        .schemas()
                        .load(IcebergNames.namespace(call, call.body().texts("namespace"))))));
    endpoints.json("GET", ONE, call -> located(call, load(call)));
    endpoints.act("HEAD", ONE, NamespaceRoutes::load);
    endpoints.change(
        "DELETE", ONE, call -> call.tarn().schemas().drop(IcebergNames.namespace(call), false));
    endpoints.change(
        "POST",
        ONE + "/properties",
        call -> update(call, call.body()),
        (call, made) -> updatedBefore(call.body()));
  }

  private static JsonNode list(Call call) {
    Name parent = IcebergNames.parent(call);
    return IcebergNames.page(
        call,
        "namespaces",
        page -> call.tarn().schemas().list(parent, page),
        NamespaceRoutes::levels);
  }

  private static SchemaInfo create(Call call, Fields body) {
    Map<String, String> properties = body.properties("properties");
    return call.tarn()
        .schemas()
        .create(
            IcebergNames.namespace(call, body.texts("namespace")),
            new SchemaDefinition(Comments.in(properties), Comments.without(properties), null));
  }

  private static SchemaInfo load(Call call) {
    return call.tarn().schemas().load(IcebergNames.namespace(call));
  }

  private static Reply update(Call call, Fields body) {
    Map<String, String> updates = body.properties("updates");
    List<String> removals = body.texts("removals").stream().distinct().toList();
    List<String> both = removals.stream().filter(updates::containsKey).toList();
    if (!both.isEmpty()) {
      return Errors.render(
          422, "These properties are both set and removed: " + String.join(", ", both) + ".");
    }
    return Reply.json(200, SchemaProperties.update(call, load(call)));
  }

  /**
   * Which of the removed properties were missing is no longer known, and the protocol lets it go
   * unsaid.
   */
  private static Reply updatedBefore(Fields body) {
    ObjectNode json =
        Json.object()
            .set("updated", Json.strings(List.copyOf(body.properties("updates").keySet())));
    return Reply.json(200, json.<JsonNode>set("removed", Json.strings(body.texts("removals"))));
  }

  /**
   * What stands in for the location of a namespace that has no root. A table that asks for a folder
   * in it gets a managed one.
   */
  static String unplaced(Call call) {
    return call.tarn().warehouse().resolve("managed").toLiteral();
  }

  /**
   * Trino stages a new table only in a namespace that has a location. In any other it creates the
   * table at once, and then fails for finding a file in its folder.
   */
  private static JsonNode located(Call call, SchemaInfo schema) {
    JsonNode json = json(schema);
    if (!schema.properties().containsKey(LOCATION)) {
      nearestRoot(call, schema)
          .ifPresent(root -> json.withObjectProperty("properties").put(LOCATION, root));
    }
    return json;
  }

  private static Optional<String> nearestRoot(Call call, SchemaInfo schema) {
    CatalogInfo catalog = call.tarn().catalogs().load(schema.name().prefix(2));
    if (catalog.federated()) {
      return Optional.empty();
    }
    Optional<String> root = root(schema.storageRoot(), schema.properties());
    for (Name above = schema.name().parent();
        root.isEmpty() && above.size() > 2;
        above = above.parent()) {
      SchemaInfo parent = call.tarn().schemas().load(above);
      root = root(parent.storageRoot(), parent.properties());
    }
    return root.or(() -> root(catalog.storageRoot(), catalog.properties()))
        .or(() -> Optional.of(unplaced(call)));
  }

  private static Optional<String> root(
      @Nullable String storageRoot, Map<String, String> properties) {
    return Optional.ofNullable(storageRoot == null ? properties.get(LOCATION) : storageRoot)
        .map(root -> Location.parse(root).toLiteral());
  }

  private static JsonNode json(SchemaInfo schema) {
    ObjectNode json = Json.object().set("namespace", levels(schema));
    return json.set(
        "properties", Json.object(Comments.with(schema.comment(), schema.properties())));
  }

  private static JsonNode levels(SchemaInfo schema) {
    return Json.strings(IcebergNames.levels(schema.name()));
  }
}
