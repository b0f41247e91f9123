package dev.tarn.server.protocol.unity;

import static dev.tarn.server.protocol.unity.UnityRequests.owned;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.VersionChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Registered models. A client creates a version, copies its files to the folder that it is given,
 * and finalizes it.
 */
final class ModelRoutes {
  private static final String ONE = "/models/:name";
  private static final String VERSION = ONE + "/versions/:version";

  private ModelRoutes() {}

  static void add(Routes routes) {
    routes.get(
        "/models",
        call ->
            UnityRequests.pageJson(
                call,
                "registered_models",
                list(call),
                each -> owned(call, UnityJson::model, each)));
    routes.post(
        "/models",
        call ->
            owned(
                call,
                UnityJson::model,
                call.tarn()
                    .models()
                    .create(
                        UnityRequests.newMember(call, call.body()),
                        new ModelDefinition(call.body().optionalText("comment"), Map.of(), 1))));
    routes.post("/models/versions", call -> UnityJson.version(addVersion(call, call.body())));
    routes.get(ONE, call -> owned(call, UnityJson::model, call.tarn().models().load(name(call))));
    routes.patch(
        ONE,
        call ->
            owned(
                call,
                UnityJson::model,
                call.tarn().models().alter(name(call), UnityRequests.changes(call.body()))));
    routes.delete(ONE, Routes.answering(UnityRequests.DELETED, ModelRoutes::drop));
    routes.get(
        ONE + "/versions",
        call ->
            UnityRequests.pageJson(
                call,
                "model_versions",
                call.tarn().models().versions(name(call), UnityRequests.page(call)),
                UnityJson::version));
    routes.get(
        VERSION,
        call ->
            UnityJson.version(
                call.tarn().models().loadVersion(name(call), call.segment("version"))));
    routes.patch(VERSION, call -> alterVersion(call, UnityRequests.changes(call.body())));
    routes.patch(VERSION + "/finalize", ModelRoutes::finish);
    routes.delete(
        VERSION,
        Routes.answering(
            UnityRequests.DELETED,
            call -> call.tarn().models().dropVersion(name(call), call.segment("version"))));
  }

  /** A request that names no schema asks for the models of the whole metalake. */
  private static Page<ModelInfo> list(Call call) {
    if (call.optionalQuery("catalog_name") != null || call.optionalQuery("schema_name") != null) {
      return call.tarn().models().list(UnityRequests.schema(call), UnityRequests.page(call));
    }
    Stream<Name> schemas =
        Page.<CatalogInfo>all(
                page -> call.tarn().catalogs().list(UnityRequests.metalake(call).last(), page))
            .stream()
            .filter(catalog -> catalog.inUse() && !catalog.federated())
            .flatMap(
                catalog ->
                    Page.<SchemaInfo>all(page -> call.tarn().schemas().list(catalog.name(), page))
                        .stream())
            .map(SchemaInfo::name);
    return UnityRequests.across(call, schemas, call.tarn().models(), model -> true);
  }

  private static ModelVersion addVersion(Call call, Fields body) {
    String run = body.optionalText("run_id");
    return call.tarn()
        .models()
        .addVersion(
            UnityRequests.schema(call, body).child(body.text("model_name")),
            new VersionDefinition(
                Map.of(VersionDefinition.UNNAMED, body.text("source")),
                List.of(),
                body.optionalText("comment"),
                run == null ? Map.of() : Map.of(VersionDefinition.RUN_ID, run),
                true));
  }

  /** The body repeats the path. Finalizing is for good, so the two may not disagree. */
  private static JsonNode finish(Call call) {
    Fields body = call.body();
    if (body.has("full_name")
        && !UnityRequests.fullName(call, body.text("full_name"), 3).equals(name(call))) {
      throw body.invalid("full_name", "must be the model in the path, " + name(call).display());
    }
    if (body.has("version")
        && !Long.toString(body.longInteger("version")).equals(call.segment("version"))) {
      throw body.invalid("version", "must be the version in the path, " + call.segment("version"));
    }
    return alterVersion(call, List.of(new VersionChange.Finish()));
  }

  private static JsonNode alterVersion(Call call, List<? extends VersionChange> changes) {
    return UnityJson.version(
        call.tarn().models().alterVersion(name(call), call.segment("version"), changes));
  }

  private static void drop(Call call) {
    Name name = name(call);
    if (!call.flag("force")
        && !call.tarn().models().versions(name, new PageRequest(null, 1)).items().isEmpty()) {
      throw new ConflictException(
          "Model " + name.display() + " has versions. Delete them first, or delete it with force.");
    }
    call.tarn().models().drop(name);
  }

  private static Name name(Call call) {
    return UnityRequests.fullName(call, 3);
  }
}
