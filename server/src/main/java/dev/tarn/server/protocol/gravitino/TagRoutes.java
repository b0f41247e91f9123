package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.tag.TagDefinition;
import dev.tarn.api.tag.TagInfo;
import dev.tarn.api.tag.Tags;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.stream.Stream;

/** Tags, and the objects that carry them. */
final class TagRoutes {
  private static final String ALL = MetalakeRoutes.ONE + "/tags";
  private static final String ONE = ALL + "/:tag";
  private static final String OF_OBJECT =
      MetalakeRoutes.ONE + "/objects" + MetadataObjects.ONE + "/tags";

  private TagRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, TagRoutes::list);
    routes.post(
        ALL,
        call ->
            answer(
                call.tarn()
                    .tags()
                    .create(
                        metalake(call).child(call.body().text("name")),
                        new TagDefinition(
                            call.body().optionalText("comment"),
                            call.body().properties("properties")))));
    routes.get(ONE, call -> answer(call.tarn().tags().load(name(call))));
    routes.put(
        ONE,
        call -> answer(call.tarn().tags().alter(name(call), Updates.of(call, ObjectKind.TAG))));
    routes.delete(
        ONE,
        call -> GravitinoJson.dropped(ObjectKind.TAG, () -> call.tarn().tags().drop(name(call))));
    routes.get(
        ONE + "/objects",
        call ->
            GravitinoJson.ok(
                "metadataObjects",
                Json.array(call.tarn().tags().objects(name(call)), MetadataObjects::write)));
    routes.get(
        OF_OBJECT,
        call ->
            call.flag("details")
                ? GravitinoJson.ok("tags", Json.array(applied(call), TagRoutes::json))
                : names(applied(call).stream()));
    routes.get(OF_OBJECT + "/:tag", TagRoutes::oneApplied);
    routes.post(
        OF_OBJECT,
        call ->
            names(
                MetadataObjects.on(
                        call,
                        object ->
                            call.tarn()
                                .tags()
                                .apply(
                                    object,
                                    call.body().texts("tagsToAdd"),
                                    call.body().texts("tagsToRemove")))
                    .stream()
                    .filter(applied -> !applied.inherited())));
  }

  private static JsonNode list(Call call) {
    List<TagInfo> tags = Page.all(page -> call.tarn().tags().list(metalake(call), page));
    return call.flag("details")
        ? GravitinoJson.ok("tags", Json.array(tags, GravitinoJson::object))
        : GravitinoJson.ok(
            "names", Json.strings(tags.stream().map(tag -> tag.name().last()).toList()));
  }

  private static JsonNode oneApplied(Call call) {
    Name tag = name(call);
    return applied(call).stream()
        .filter(applied -> applied.tag().name().equals(tag))
        .findFirst()
        .map(applied -> GravitinoJson.ok("tag", json(applied)))
        .orElseThrow(
            () ->
                new NotFoundException(
                    ObjectKind.TAG,
                    tag,
                    "%s does not have the tag '%s'."
                        .formatted(call.segment("object"), tag.last())));
  }

  private static List<Tags.Applied> applied(Call call) {
    return MetadataObjects.on(call, call.tarn().tags()::of);
  }

  private static JsonNode names(Stream<Tags.Applied> tags) {
    return GravitinoJson.ok(
        "names", Json.strings(tags.map(applied -> applied.tag().name().last()).toList()));
  }

  private static Name metalake(Call call) {
    return Name.of(GravitinoNames.metalake(call));
  }

  private static Name name(Call call) {
    return metalake(call).child(call.segment("tag"));
  }

  private static JsonNode answer(TagInfo tag) {
    return GravitinoJson.ok("tag", GravitinoJson.object(tag));
  }

  private static JsonNode json(Tags.Applied applied) {
    return GravitinoJson.object(applied.tag()).put("inherited", applied.inherited());
  }
}
