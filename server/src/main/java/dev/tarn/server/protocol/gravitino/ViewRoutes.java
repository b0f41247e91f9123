package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.gravitino.GravitinoColumns;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Views. */
final class ViewRoutes {
  private static final String ALL = SchemaRoutes.ONE + "/views";
  private static final String ONE = ALL + "/:view";
  private static final List<String> UPDATES =
      List.of("rename", "setProperty", "removeProperty", "replaceView");

  private ViewRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, call -> GravitinoJson.members(call, call.tarn().views()::names));
    routes.post(ALL, call -> answer(create(call, call.body())));
    routes.get(ONE, call -> answer(call.tarn().views().load(name(call))));
    routes.put(ONE, call -> answer(alter(call, Updates.read(call, ViewRoutes::change))));
    routes.delete(
        ONE,
        call -> GravitinoJson.dropped(ObjectKind.VIEW, () -> call.tarn().views().drop(name(call))));
  }

  private static ViewInfo create(Call call, Fields body) {
    Name name = GravitinoNames.newMember(call, ObjectKind.VIEW);
    ViewDefinition definition =
        new ViewDefinition(
            query(body), body.optionalText("comment"), body.properties("properties"));
    return GravitinoNames.taking(
        ObjectKind.VIEW, () -> call.tarn().views().create(name, definition));
  }

  private static ViewInfo alter(Call call, List<ViewChange> changes) {
    return GravitinoNames.taking(
        ObjectKind.VIEW, () -> call.tarn().views().alter(name(call), changes));
  }

  private static ViewChange change(Fields update) {
    return update.choice("@type", UPDATES).equals("replaceView")
        ? new ViewChange.ReplaceView(query(update), update.optionalText("comment"))
        : Updates.change(update, ObjectKind.VIEW, UPDATES);
  }

  private static Query query(Fields json) {
    String schema = json.optionalText("defaultSchema");
    return Query.of(
            GravitinoColumns.read(json),
            json.objects("representations").stream().map(ViewRoutes::representation).toList())
        .withDefaults(
            json.optionalText("defaultCatalog"),
            schema == null || schema.isEmpty() ? List.of() : GravitinoNames.levels(schema));
  }

  private static Representation representation(Fields json) {
    json.choice("type", List.of("sql"));
    return new Representation(json.text("dialect"), json.text("sql"));
  }

  private static Name name(Call call) {
    return GravitinoNames.member(call, "view");
  }

  private static JsonNode answer(ViewInfo view) {
    Query query = view.query();
    ObjectNode json = GravitinoJson.object(view);
    json.set("columns", GravitinoColumns.write(query.columns()));
    json.set(
        "representations",
        Json.array(
            query.representations(),
            each ->
                Json.object()
                    .put("type", "sql")
                    .put("dialect", each.dialect())
                    .put("sql", each.sql())));
    if (query.defaultCatalog() != null) {
      json.put("defaultCatalog", query.defaultCatalog());
    }
    if (!query.defaultSchema().isEmpty()) {
      json.put("defaultSchema", GravitinoNames.join(query.defaultSchema()));
    }
    return GravitinoJson.ok("view", json);
  }
}
