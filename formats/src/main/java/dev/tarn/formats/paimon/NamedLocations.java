package dev.tarn.formats.paimon;

import dev.tarn.json.Fields;
import dev.tarn.json.paimon.TableCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The places that a client can send a table's files to. */
final class NamedLocations {
  private static final List<String> OPTIONS =
      List.of("path", "data-file.external-paths", "global-index.external-path");

  /** A folder inside the table's, unless it is absolute or climbs out. */
  private static final String SUBFOLDER = "data-file.path-directory";

  private NamedLocations() {}

  static List<String> in(Map<String, String> options) {
    Stream<String> lists =
        OPTIONS.stream()
            .map(options::get)
            .filter(Objects::nonNull)
            .flatMap(value -> Stream.concat(Stream.of(value), Stream.of(value.split(",", -1))))
            .map(String::strip);
    return Stream.concat(
            lists,
            Stream.ofNullable(options.get(SUBFOLDER))
                .filter(folder -> !folder.matches("[\\w-]+(/[\\w-]+)*/?")))
        .distinct()
        .toList();
  }

  static List<String> in(String request) {
    Fields body = TableCall.parse(request).body();
    List<String> locations =
        new ArrayList<>(
            body.has("schema") ? in(body.object("schema").properties("options")) : List.of());
    for (Fields change : body.objects("changes")) {
      if (change.has("key") && change.has("value")) {
        locations.addAll(in(Map.of(change.text("key"), change.text("value"))));
      }
    }
    body.node()
        .path("partitionOptions")
        .forEach(
            options -> Stream.ofNullable(options.path("path").textValue()).forEach(locations::add));
    return locations;
  }
}
