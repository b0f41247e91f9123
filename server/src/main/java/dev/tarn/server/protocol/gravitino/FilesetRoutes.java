package dev.tarn.server.protocol.gravitino;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.api.fileset.FilesetInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Filesets. */
final class FilesetRoutes {
  private static final String ALL = SchemaRoutes.ONE + "/filesets";
  private static final String ONE = ALL + "/:fileset";
  private static final List<String> UPDATES =
      List.of("rename", "updateComment", "removeComment", "setProperty", "removeProperty");

  private FilesetRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, call -> GravitinoJson.members(call, call.tarn().filesets()::names));
    routes.post(ALL, call -> answer(create(call, call.body())));
    routes.get(ONE, call -> answer(call.tarn().filesets().load(name(call))));
    routes.put(
        ONE,
        call ->
            answer(
                call.tarn()
                    .filesets()
                    .alter(name(call), Updates.read(call, FilesetRoutes::change))));
    routes.delete(
        ONE,
        call ->
            GravitinoJson.dropped(
                ObjectKind.FILESET, () -> call.tarn().filesets().drop(name(call))));
    routes.get(ONE + "/location", FilesetRoutes::locate);
    routes.get(ONE + "/files", FilesetRoutes::files);
  }

  private static FilesetInfo create(Call call, Fields body) {
    Map<String, String> locations = new HashMap<>(body.properties("storageLocations"));
    String unnamed = body.optionalText("storageLocation");
    if (unnamed != null && !unnamed.isBlank()) {
      locations.put(FilesetDefinition.UNNAMED, unnamed);
    }
    boolean managed =
        !body.has("type") || body.choice("type", List.of("managed", "external")).equals("managed");
    return call.tarn()
        .filesets()
        .create(
            GravitinoNames.newMember(call, ObjectKind.FILESET),
            new FilesetDefinition(
                managed, locations, body.optionalText("comment"), body.properties("properties")));
  }

  private static Change change(Fields update) {
    return update.choice("@type", UPDATES).equals("removeComment")
        ? Change.updateComment(null)
        : Updates.change(update, ObjectKind.FILESET, UPDATES);
  }

  private static JsonNode locate(Call call) {
    Location root = root(call);
    Location file = root.resolve(path(call));
    if (!root.contains(file)) {
      throw new InvalidArgumentException(
          "The path '%s' leads out of the fileset.".formatted(path(call)));
    }
    return GravitinoJson.ok("fileLocation", TextNode.valueOf(spell(file)));
  }

  private static JsonNode files(Call call) {
    Name name = name(call);
    Location root = root(call);
    Location asked = root.resolve(path(call));
    List<FileInfo> files =
        call.tarn().filesets().files(name, call.optionalQuery("location_name"), path(call));
    // Clients show the path by which Gravitino's virtual file system knows a file.
    String virtual =
        "/fileset/%s/%s/%s%s"
            .formatted(
                name.prefix(2).last(),
                GravitinoNames.schemaPath(name.parent()),
                name.last(),
                asked.toLiteral().substring(root.toLiteral().length()));
    return GravitinoJson.ok(
        "files",
        Json.array(
            files,
            file ->
                Json.object()
                    .put("name", file.name())
                    .put("isDir", file.folder())
                    .put("size", file.size())
                    .put("lastModified", file.modifiedAt().toEpochMilli())
                    .put(
                        "path",
                        files.size() == 1
                                && !file.folder()
                                && file.name().equals(asked.lastSegment())
                            ? virtual
                            : virtual + "/" + file.name())));
  }

  private static Location root(Call call) {
    FilesetInfo fileset = call.tarn().filesets().load(name(call));
    try {
      return Location.parse(fileset.location(call.optionalQuery("location_name")));
    } catch (InvalidArgumentException e) {
      throw Missing.of("LocationName", e.getMessage());
    }
  }

  private static String path(Call call) {
    return requireNonNullElse(call.optionalQuery("sub_path"), "");
  }

  private static Name name(Call call) {
    return GravitinoNames.member(call, "fileset");
  }

  private static JsonNode answer(FilesetInfo fileset) {
    ObjectNode json =
        GravitinoJson.object(fileset)
            .put("type", fileset.managed() ? "managed" : "external")
            .put("storageLocation", spell(Location.parse(fileset.location())));
    ObjectNode locations = json.putObject("storageLocations");
    fileset.locations().forEach((name, url) -> locations.put(name, spell(Location.parse(url))));
    return GravitinoJson.ok("fileset", json);
  }

  /** As Hadoop spells a path, which clients compare with the paths that it gives them. */
  private static String spell(Location location) {
    return location.toLiteral().replaceFirst("^file://", "file:");
  }
}
