package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.VersionChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.model.ModelDefinition;
import dev.tarn.api.model.ModelInfo;
import dev.tarn.api.model.ModelVersion;
import dev.tarn.api.model.VersionDefinition;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Models and their versions. */
final class ModelRoutes {
  private static final String ALL = SchemaRoutes.ONE + "/models";
  private static final String ONE = ALL + "/:model";
  private static final String DEFAULT_URI = "default-uri-name";
  private static final List<String> UPDATES =
      List.of(
          "updateComment",
          "setProperty",
          "removeProperty",
          "updateUri",
          "addUri",
          "removeUri",
          "updateAliases");

  private ModelRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, call -> GravitinoJson.members(call, call.tarn().models()::names));
    routes.post(
        ALL,
        call ->
            answer(
                call.tarn()
                    .models()
                    .create(
                        GravitinoNames.newMember(call, ObjectKind.MODEL),
                        new ModelDefinition(
                            call.body().optionalText("comment"),
                            call.body().properties("properties"),
                            0))));
    routes.get(ONE, call -> answer(call.tarn().models().load(name(call))));
    routes.put(
        ONE,
        call -> answer(call.tarn().models().alter(name(call), Updates.of(call, ObjectKind.MODEL))));
    routes.delete(
        ONE,
        call ->
            GravitinoJson.dropped(ObjectKind.MODEL, () -> call.tarn().models().drop(name(call))));
    routes.get(ONE + "/versions", ModelRoutes::versions);
    routes.post(
        ONE + "/versions", Routes.answering(GravitinoJson.OK, call -> link(call, call.body())));
    for (String version : List.of(ONE + "/versions/:version", ONE + "/aliases/:version")) {
      routes.get(version, call -> GravitinoJson.ok("modelVersion", json(version(call))));
      routes.put(
          version, call -> GravitinoJson.ok("modelVersion", json(alter(call, version(call)))));
      routes.delete(
          version,
          call ->
              GravitinoJson.dropped(
                  ObjectKind.MODEL_VERSION,
                  () -> call.tarn().models().dropVersion(name(call), call.segment("version"))));
      routes.get(version + "/uri", ModelRoutes::uri);
    }
  }

  private static JsonNode versions(Call call) {
    List<ModelVersion> versions = Page.all(page -> call.tarn().models().versions(name(call), page));
    return call.flag("details")
        ? GravitinoJson.ok("infos", Json.array(versions, ModelRoutes::json))
        : GravitinoJson.ok(
            "versions", Json.array(versions, version -> IntNode.valueOf(version.number())));
  }

  private static void link(Call call, Fields body) {
    Map<String, String> uris = new HashMap<>(body.properties("uris"));
    if (body.has("uri")) {
      uris.put(VersionDefinition.UNNAMED, body.text("uri"));
    }
    call.tarn()
        .models()
        .addVersion(
            name(call),
            new VersionDefinition(
                uris,
                body.texts("aliases"),
                body.optionalText("comment"),
                body.properties("properties"),
                false));
  }

  private static ModelVersion alter(Call call, ModelVersion version) {
    List<VersionChange> changes =
        Updates.read(call, update -> changes(call, version, update)).stream()
            .flatMap(List::stream)
            .toList();
    return call.tarn().models().alterVersion(name(call), version.name().last(), changes);
  }

  private static List<VersionChange> changes(Call call, ModelVersion version, Fields update) {
    return switch (update.choice("@type", UPDATES)) {
      case "updateUri" ->
          List.of(
              new VersionChange.SetUri(
                  uriName(call, version, update.optionalText("uriName")), update.text("newUri")));
      case "addUri" ->
          List.of(new VersionChange.SetUri(update.text("uriName"), update.text("uri")));
      case "removeUri" -> List.of(new VersionChange.RemoveUri(update.text("uriName")));
      case "updateAliases" ->
          Stream.<VersionChange>concat(
                  update.texts("aliasesToRemove").stream().map(VersionChange.RemoveAlias::new),
                  update.texts("aliasesToAdd").stream().map(VersionChange.AddAlias::new))
              .toList();
      default -> List.of(Updates.change(update, ObjectKind.MODEL_VERSION, UPDATES));
    };
  }

  private static JsonNode uri(Call call) {
    ModelVersion version = version(call);
    return GravitinoJson.ok(
        "uri",
        TextNode.valueOf(
            version.uris().get(uriName(call, version, call.optionalQuery("uriName")))));
  }

  /**
   * The name of one of a version's URIs: the one asked for, the version's default, the model's, or
   * the only one.
   */
  private static String uriName(Call call, ModelVersion version, @Nullable String asked) {
    Set<String> names = version.uris().keySet();
    String name =
        Optional.ofNullable(asked)
            .or(() -> Optional.ofNullable(version.properties().get(DEFAULT_URI)))
            .or(
                () ->
                    Optional.ofNullable(
                        call.tarn().models().load(name(call)).properties().get(DEFAULT_URI)))
            .or(
                () ->
                    names.stream()
                        .filter(each -> names.size() == 1 || each.equals(VersionDefinition.UNNAMED))
                        .findFirst())
            .orElseThrow(
                () ->
                    new InvalidArgumentException(
                        "The version has several URIs. Name one of %s, or set the property '%s'."
                            .formatted(names, DEFAULT_URI)));
    if (!names.contains(name)) {
      throw Missing.of(
          "ModelVersionURIName",
          "Version %s has no URI '%s'. It has: %s."
              .formatted(version.number(), name, String.join(", ", names)));
    }
    return name;
  }

  private static ModelVersion version(Call call) {
    return call.tarn().models().loadVersion(name(call), call.segment("version"));
  }

  private static Name name(Call call) {
    return GravitinoNames.member(call, "model");
  }

  private static JsonNode answer(ModelInfo model) {
    return GravitinoJson.ok(
        "model", GravitinoJson.object(model).put("latestVersion", model.nextVersion()));
  }

  private static JsonNode json(ModelVersion version) {
    ObjectNode json = GravitinoJson.object(version).put("version", version.number());
    json.remove("name");
    if (version.uris().containsKey(VersionDefinition.UNNAMED)) {
      json.put("uri", version.uri());
    }
    json.set("aliases", Json.strings(version.aliases()));
    return json.set("uris", Json.object(version.uris()));
  }
}
