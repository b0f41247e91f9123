package dev.tarn.providers.gravitino;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.json.Fields;
import dev.tarn.providers.source.JsonServer;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An object as Gravitino names it.
 *
 * @param name below the metalake, with the levels of a nested schema in one part
 */
record GravitinoObject(ObjectKind kind, List<String> name) {

  /** Empty for a kind that Tarn lacks. */
  static Optional<GravitinoObject> read(Fields json) {
    return Stream.of(ObjectKind.values())
        .filter(kind -> kind.name().equalsIgnoreCase(json.text("type")))
        .findFirst()
        .map(kind -> new GravitinoObject(kind, Name.parse(json.text("fullName")).parts()));
  }

  static String routesOf(String metalake) {
    return "/api/metalakes/" + JsonServer.encode(metalake);
  }

  String route(String metalake) {
    List<String> collections = List.of("catalog", "schema", kind.noun());
    return IntStream.range(0, name.size())
        .mapToObj(
            level ->
                "/%ss/%s".formatted(collections.get(level), JsonServer.encode(name.get(level))))
        .collect(Collectors.joining("", routesOf(metalake), ""));
  }

  /** The name with a part for each level of its schema. */
  List<String> path() {
    return IntStream.range(0, name.size())
        .boxed()
        .flatMap(
            level ->
                level == 1 ? Stream.of(name.get(1).split(":", -1)) : Stream.of(name.get(level)))
        .toList();
  }
}
