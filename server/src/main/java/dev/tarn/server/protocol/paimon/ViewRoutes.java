package dev.tarn.server.protocol.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.paimon.PaimonViews;
import dev.tarn.json.paimon.ResourceFault;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Views, whichever protocol made them. */
final class ViewRoutes {
  private static final String ALL = PaimonProtocol.DATABASE + "/views";
  private static final String ONE = ALL + "/:view";

  private ViewRoutes() {}

  static void add(Routes routes) {
    Lists.add(
        routes,
        "view",
        call -> call.tarn().views()::names,
        (call, name) -> json(call, load(call, name)));
    routes.post(
        ALL,
        call ->
            json(
                call,
                call.tarn()
                    .views()
                    .create(
                        PaimonNames.created(call),
                        PaimonViews.read(call.body().object("schema")))));
    routes.get(ONE, call -> json(call, load(call)));
    routes.post(ONE, Routes.answering(PaimonProtocol.DONE, call -> alter(call, load(call))));
    routes.delete(
        ONE,
        Routes.answering(PaimonProtocol.DONE, call -> call.tarn().views().drop(load(call).name())));
    routes.post(
        PaimonProtocol.CATALOG + "/views/rename",
        Routes.answering(PaimonProtocol.DONE, ViewRoutes::rename));
  }

  private static void alter(Call call, ViewInfo view) {
    Set<String> dialects = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    view.query().representations().forEach(each -> dialects.add(each.dialect()));
    List<ViewChange> changes = new ArrayList<>();
    for (Fields change : Updates.of(call)) {
      changes.add(
          switch (Updates.action(change, "addDialect", "updateDialect", "dropDialect")) {
            case "addDialect" -> {
              if (!dialects.add(change.text("dialect"))) {
                throw ResourceFault.Resource.DIALECT.taken(change.text("dialect"));
              }
              yield new ViewChange.SetRepresentation(
                  new Representation(change.text("dialect"), change.text("query")));
            }
            case "updateDialect" ->
                new ViewChange.SetRepresentation(
                    new Representation(existing(dialects::contains, change), change.text("query")));
            case "dropDialect" ->
                new ViewChange.RemoveRepresentation(existing(dialects::remove, change));
            default -> Updates.common(change);
          });
    }
    call.tarn().views().alter(view.name(), changes);
  }

  private static String existing(Predicate<String> found, Fields change) {
    String dialect = change.text("dialect");
    if (!found.test(dialect)) {
      throw ResourceFault.Resource.DIALECT.missing(dialect);
    }
    return dialect;
  }

  private static void rename(Call call) {
    Name source = load(call, PaimonNames.identifier(call, call.body().object("source"))).name();
    PaimonNames.rename(call, move -> call.tarn().views().alter(source, List.of(move)));
  }

  private static ViewInfo load(Call call) {
    return load(call, PaimonNames.member(call, "view"));
  }

  private static ViewInfo load(Call call, Name name) {
    return PaimonNames.on(ObjectKind.VIEW, name, () -> call.tarn().views().load(name));
  }

  private static JsonNode json(Call call, ViewInfo view) {
    return PaimonNames.audited(call, view)
        .put("id", view.id().toString())
        .set("schema", PaimonViews.write(view.definition()));
  }
}
