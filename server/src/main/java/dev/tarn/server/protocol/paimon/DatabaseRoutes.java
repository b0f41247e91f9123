package dev.tarn.server.protocol.paimon;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.core.Session;
import dev.tarn.json.Comments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import dev.tarn.server.http.SchemaProperties;
import dev.tarn.server.http.Warehouses;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Databases, which are schemas with their comment as an option. */
final class DatabaseRoutes {
  private static final String ALL = PaimonProtocol.CATALOG + "/databases";
  private static final String LOCATION = "location";
  private static final PageRequest ONE = new PageRequest(null, 1);

  private DatabaseRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, Lists::databases);
    routes.post(ALL, call -> json(call, create(call, call.body())));
    routes.get(PaimonProtocol.DATABASE, call -> json(call, load(call)));
    routes.post(PaimonProtocol.DATABASE, call -> SchemaProperties.update(call, load(call)));
    routes.delete(
        PaimonProtocol.DATABASE, Routes.answering(PaimonProtocol.DONE, DatabaseRoutes::drop));
  }

  private static SchemaInfo create(Call call, Fields body) {
    Map<String, String> options = body.properties("options");
    return call.tarn()
        .schemas()
        .create(
            Warehouses.catalog(call).child(body.text("name")),
            new SchemaDefinition(Comments.in(options), Comments.without(options), null));
  }

  private static SchemaInfo load(Call call) {
    return call.tarn().schemas().load(PaimonNames.database(call));
  }

  private static void drop(Call call) {
    Name database = PaimonNames.database(call);
    try {
      call.tarn().schemas().drop(database, false);
    } catch (NotEmptyException e) {
      cascade(call.tarn(), database);
    }
  }

  /**
   * The protocol has no cascade flag: a client that is told not to cascade sends this only after it
   * has seen no table. So what that client cannot see must not go with the database.
   */
  private static void cascade(Session tarn, Name database) {
    Set<String> seen =
        Set.copyOf(
            Page.all(page -> tarn.tableDocuments(PaimonProtocol.FORMAT).names(database, page)));
    Stream<String> tables =
        Page.all(page -> tarn.tables().names(database, page)).stream()
            .filter(name -> !seen.contains(name) || !PaimonNames.canSpell(name))
            .map(name -> "table '" + name + "'");
    Stream<String> schemas =
        tarn.schemas().list(database, ONE).items().stream()
            .map(schema -> "schema '" + schema.name().last() + "'");
    Stream<String> filesets =
        tarn.filesets().names(database, ONE).items().stream().map(name -> "fileset '" + name + "'");
    Stream<String> models =
        tarn.models().names(database, ONE).items().stream().map(name -> "model '" + name + "'");
    Stream.of(tables, schemas, filesets, models)
        .flatMap(names -> names)
        .findFirst()
        .ifPresent(
            unseen -> {
              throw new NotEmptyException(
                  ObjectKind.SCHEMA,
                  "Database %s holds the %s, which Paimon's clients do not see. Drop that first, or drop the schema with Tarn's command line."
                      .formatted(database.display(), unseen));
            });
    tarn.schemas().drop(database, true);
  }

  private static JsonNode json(Call call, SchemaInfo schema) {
    return PaimonNames.audited(call, schema)
        .put("id", schema.id().toString())
        .put(
            LOCATION,
            requireNonNullElse(
                schema.storageRoot(), schema.properties().getOrDefault(LOCATION, "")))
        .set("options", Json.object(Comments.with(schema.comment(), schema.properties())));
  }
}
