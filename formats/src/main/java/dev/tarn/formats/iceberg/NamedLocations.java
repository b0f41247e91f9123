package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The places that a client can send a table's or a view's files to. */
final class NamedLocations {
  static final List<String> PROPERTIES =
      List.of(
          "write.data.path",
          "write.metadata.path",
          "write.folder-storage.path",
          "write.object-storage.path",
          "metadata_location");

  private NamedLocations() {}

  static List<String> in(Map<String, String> properties) {
    return PROPERTIES.stream().map(properties::get).filter(Objects::nonNull).toList();
  }

  /** A request to create has the fields that an update has. */
  static List<String> in(String request) {
    Fields body = Fields.of(Json.parse(request.getBytes(UTF_8), "The request's body"), "");
    List<String> locations = new ArrayList<>();
    add(body, List.of("properties"), locations);
    // Iceberg's parser takes either name for the properties that an update sets.
    body.objects("updates")
        .forEach(update -> add(update, List.of("updates", "updated"), locations));
    return locations;
  }

  private static void add(Fields json, List<String> maps, List<String> locations) {
    if (json.has("location")) {
      locations.add(json.text("location"));
    }
    maps.forEach(field -> locations.addAll(in(json.properties(field))));
  }
}
