package dev.tarn.server.protocol.gravitino;

import static dev.tarn.server.protocol.gravitino.GravitinoJson.dropped;
import static dev.tarn.server.protocol.gravitino.GravitinoJson.ok;
import static dev.tarn.server.protocol.gravitino.GravitinoNames.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.json.Fields;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Schemas, which in this protocol take property changes only. */
final class SchemaRoutes {
  private static final String ALL = CatalogRoutes.ONE + "/schemas";
  static final String ONE = ALL + "/:schema";

  private SchemaRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, SchemaRoutes::list);
    routes.post(ALL, call -> answer(create(call, call.body())));
    routes.get(ONE, call -> answer(call.tarn().schemas().load(schema(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn()
                    .schemas()
                    .alter(schema(call), Updates.read(call, SchemaRoutes::change))));
    routes.delete(
        ONE,
        call ->
            dropped(
                ObjectKind.SCHEMA,
                () -> call.tarn().schemas().drop(schema(call), call.flag("cascade"))));
  }

  private static JsonNode list(Call call) {
    String parentSchema = call.optionalQuery("parentSchema");
    Name parent = parentSchema == null ? GravitinoNames.catalog(call) : schema(call, parentSchema);
    List<SchemaInfo> schemas = Page.all(page -> call.tarn().schemas().list(parent, page));
    return GravitinoJson.identifiers(schemas.stream().filter(GravitinoNames::canSpell).toList());
  }

  private static SchemaInfo create(Call call, Fields body) {
    Name name = schema(call, body.text("name"));
    name.parts().stream().skip(2).forEach(part -> GravitinoNames.checkNew(ObjectKind.SCHEMA, part));
    return call.tarn()
        .schemas()
        .create(
            name,
            new SchemaDefinition(
                body.optionalText("comment"), body.properties("properties"), null));
  }

  private static Change change(Fields update) {
    return Updates.change(update, ObjectKind.SCHEMA, List.of("setProperty", "removeProperty"));
  }

  private static JsonNode answer(SchemaInfo schema) {
    return ok("schema", GravitinoJson.object(schema));
  }
}
