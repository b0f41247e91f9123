package dev.tarn.server.protocol.tarn;

import static dev.tarn.server.protocol.tarn.Requests.act;
import static dev.tarn.server.protocol.tarn.Requests.body;
import static dev.tarn.server.protocol.tarn.Requests.changes;
import static dev.tarn.server.protocol.tarn.Requests.json;
import static dev.tarn.server.protocol.tarn.Requests.name;
import static dev.tarn.server.protocol.tarn.Requests.object;
import static dev.tarn.server.protocol.tarn.Requests.page;
import static dev.tarn.server.protocol.tarn.Requests.parent;
import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Change;
import dev.tarn.api.FunctionChange;
import dev.tarn.api.Members;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.VersionChange;
import dev.tarn.api.ViewChange;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.function.FunctionDefinition;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.topic.TopicDefinition;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.json.Ids;
import dev.tarn.json.ModelJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** What schemas hold, and tags. */
final class MemberRoutes {
  private MemberRoutes() {}

  static void add(Routes routes) {
    addTables(routes);
    addStaging(routes);
    addVacuums(routes);
    PartitionRoutes.add(routes);
    addModels(routes);
    addTags(routes);
    add(routes, "/topics", Tarn::topics, TopicDefinition.class, Change.class);
    add(routes, "/functions", Tarn::functions, FunctionDefinition.class, FunctionChange.class);

    add(routes, "/views", Tarn::views, ViewDefinition.class, ViewChange.class);
    routes.get("/views/:name/versions", call -> json(call.tarn().views().versions(name(call))));

    add(routes, "/filesets", Tarn::filesets, FilesetDefinition.class, Change.class);
    routes.get(
        "/fileset-ids/:id",
        call -> json(call.tarn().filesets().loadById(Ids.parse(call.segment("id")))));
    routes.get(
        "/filesets/:name/files",
        call ->
            json(
                call.tarn()
                    .filesets()
                    .files(
                        name(call),
                        call.optionalQuery("location"),
                        requireNonNullElse(call.optionalQuery("path"), ""))));
  }

  /** Adds the routes of the operations that all members have. */
  static <D, I extends ObjectInfo, C> void add(
      Routes routes,
      String all,
      Function<Tarn, Members<D, I, C>> kind,
      Class<D> definition,
      Class<C> change) {
    Function<Call, Members<D, I, C>> members = kind.compose(Call::tarn);
    routes.get(
        all,
        call ->
            json(
                call.flag("names")
                    ? members.apply(call).names(parent(call), page(call))
                    : members.apply(call).list(parent(call), page(call))));
    routes.get(all + "/:name", call -> json(members.apply(call).load(name(call))));
    routes.post(
        all + "/:name/create",
        call -> json(members.apply(call).create(name(call), body(call, definition))));
    routes.post(
        all + "/:name/alter",
        call -> json(members.apply(call).alter(name(call), changes(call, change))));
    act(routes, all + "/:name/drop", call -> members.apply(call).drop(name(call)));
  }

  private static void addTables(Routes routes) {
    add(routes, "/tables", Tarn::tables, TableDefinition.class, TableChange.class);
    routes.get(
        "/table-ids/:id",
        call -> json(call.tarn().tables().loadById(Ids.parse(call.segment("id")))));
    routes.post(
        "/tables/:name/register",
        call -> json(call.tarn().tables().register(name(call), body(call, TableDefinition.class))));
    routes.post(
        "/tables/:name/convert",
        call -> json(call.tarn().tables().convert(name(call), call.body().text("format"))));
    act(routes, "/tables/:name/purge", call -> call.tarn().tables().purge(name(call)));
    routes.get(
        "/table-documents/:name", call -> ModelJson.write(call.tarn().commits().load(name(call))));
    routes.post(
        "/table-documents/:name/commit",
        call ->
            ModelJson.write(call.tarn().commits().commit(name(call), call.body().text("request"))));
    act(
        routes,
        "/table-documents/:name/report",
        call -> call.tarn().commits().report(name(call), Ids.parse(call.body().text("id"))));
  }

  private static void addVacuums(Routes routes) {
    Function<Call, UUID> id = call -> Ids.parse(call.body().text("id"));
    routes.post(
        "/vacuums/:name/holds",
        call ->
            ModelJson.write(
                call.tarn()
                    .vacuums()
                    .holds(name(call), id.apply(call), call.body().flag("dryRun", false))));
    routes.post(
        "/vacuums/:name/release",
        call -> {
          Vacuums.Release release = part(call, "release", Vacuums.Release.class);
          return ModelJson.write(
              Map.of(
                  "oldestKept",
                  call.tarn().vacuums().releaseMirror(name(call), id.apply(call), release)));
        });
    act(
        routes,
        "/vacuums/:name/report",
        call ->
            call.tarn()
                .vacuums()
                .report(
                    name(call),
                    id.apply(call),
                    part(call, "before", FileTotals.class),
                    part(call, "after", FileTotals.class)));
  }

  private static <T> T part(Call call, String field, Class<T> type) {
    return ModelJson.read(call.body().object(field).node(), type);
  }

  private static void addStaging(Routes routes) {
    String one = "/staged-tables/:name";
    Function<Call, UUID> id = call -> Ids.parse(call.body().text("id"));
    routes.post(
        one + "/stage",
        call ->
            ModelJson.write(
                call.tarn().staging().stage(name(call), body(call, TableDefinition.class))));
    act(routes, one + "/check", call -> call.tarn().staging().check(name(call), id.apply(call)));
    routes.post(
        one + "/publish",
        call ->
            json(
                call.tarn()
                    .staging()
                    .publish(name(call), id.apply(call), call.body().optionalText("request"))));
    act(
        routes,
        one + "/discard",
        call -> call.tarn().staging().discard(name(call), id.apply(call)));
  }

  /** A model's versions are addressed as a table's partitions are. */
  private static void addModels(Routes routes) {
    add(routes, "/models", Tarn::models, ModelDefinition.class, Change.class);
    routes.get(
        "/model-versions", call -> json(call.tarn().models().versions(parent(call), page(call))));
    routes.get(
        "/model-versions/:name",
        call -> json(call.tarn().models().loadVersion(name(call).parent(), name(call).last())));
    routes.post(
        "/model-versions/:name/add",
        call ->
            json(call.tarn().models().addVersion(name(call), body(call, VersionDefinition.class))));
    routes.post(
        "/model-versions/:name/alter",
        call ->
            json(
                call.tarn()
                    .models()
                    .alterVersion(
                        name(call).parent(),
                        name(call).last(),
                        changes(call, VersionChange.class))));
    act(
        routes,
        "/model-versions/:name/drop",
        call -> call.tarn().models().dropVersion(name(call).parent(), name(call).last()));
  }

  private static void addTags(Routes routes) {
    add(routes, "/tags", Tarn::tags, TagDefinition.class, Change.class);
    routes.get("/tags/:name/objects", call -> json(call.tarn().tags().objects(name(call))));
    routes.get("/objects/:kind/:name/tags", call -> json(call.tarn().tags().of(object(call))));
    routes.post(
        "/objects/:kind/:name/tags",
        call ->
            json(
                call.tarn()
                    .tags()
                    .apply(object(call), call.body().texts("add"), call.body().texts("remove"))));
  }
}
