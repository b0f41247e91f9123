package dev.tarn.core.filesets;

import dev.tarn.api.Name;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.fileset.FilesetDefinition;
import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.files.Folders;
import dev.tarn.core.objects.Node;
import dev.tarn.core.store.StoreReader;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Decides where a fileset's files go, by Gravitino's rules. A catalog or a schema names roots with
 * the properties {@code location} and {@code location-NAME}, and any location may hold placeholders
 * such as <code>{{schema}}</code>.
 *
 * @param copied whether the store that this one came from may choose folders under the same roots
 */
record FilesetFolders(
    Folders folders, StoreReader store, LocationGuard locationGuard, boolean copied) {
  private static final String NAMED_ROOT = Folders.LOCATION + "-";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{([\\w.-]*)}}");

  /** A new fileset's folders by name. Those of a managed one are empty or missing. */
  Map<String, Location> choose(UUID id, Node schema, String name, FilesetDefinition definition) {
    Map<String, String> values = placeholders(schema, name, definition.properties());
    Map<String, Location> chosen = new TreeMap<>();
    definition
        .locations()
        .forEach(
            (key, text) -> {
              if (key.isBlank()) {
                throw new InvalidArgumentException(
                    "The name of a fileset's location must not be blank.");
              }
              chosen.put(key, Location.parse(fill(text, values)));
            });
    chosen
        .values()
        .forEach(
            given ->
                locationGuard.require(
                    Privilege.CREATE_EXTERNAL_VOLUME, schema.name().child(name), given));
    if (!definition.managed()) {
      if (chosen.isEmpty()) {
        throw new InvalidArgumentException("The external fileset " + name + " needs a location.");
      }
      return chosen;
    }
    for (Location given : chosen.values()) {
      if (holdsFiles(given)) {
        throw new InvalidArgumentException(
            "%s holds files, which Tarn would one day delete with a managed fileset. Make the fileset external, or choose an empty folder."
                .formatted(given));
      }
    }
    schema
        .upwards()
        .forEach(
            owner ->
                roots(owner)
                    .forEach(
                        (key, root) ->
                            chosen.computeIfAbsent(
                                key,
                                absent ->
                                    PLACEHOLDER.matcher(root).find()
                                        ? filled(root, values, id)
                                        : below(
                                            Location.parse(root),
                                            owner.name().size(),
                                            schema.name().child(name),
                                            id))));
    if (chosen.isEmpty()) {
      chosen.put(
          FilesetDefinition.UNNAMED,
          below(folders.warehouse().resolve("filesets"), 0, schema.name().child(name), id));
    }
    return chosen;
  }

  private static Map<String, String> roots(Node owner) {
    Map<String, String> roots = new HashMap<>();
    if (owner.parent() != null) {
      owner
          .entry()
          .body()
          .properties()
          .forEach(
              (key, root) -> {
                if (key.startsWith(NAMED_ROOT) && key.length() > NAMED_ROOT.length()) {
                  roots.put(key.substring(NAMED_ROOT.length()), root);
                }
              });
      Folders.rootOf(owner).ifPresent(root -> roots.put(FilesetDefinition.UNNAMED, root));
    }
    return roots;
  }

  /**
   * The folder of a fileset's name under a root that stands for the first {@code skipped} parts.
   */
  private Location below(Location root, int skipped, Name fileset, UUID id) {
    String path =
        fileset.parts().stream()
            .skip(skipped)
            .map(FilesetFolders::segment)
            .collect(Collectors.joining("/"));
    // The second is flat, because what is in the way may be a folder above the first.
    return locationGuard.requireUnder(
        root, firstFree(root.resolve(path), root.resolve(segment(fileset.last()) + suffix(id))));
  }

  /**
   * A folder from a root that has placeholders. A value can be empty, or complete an escape, and so
   * make a step upwards of what stands around it.
   */
  private Location filled(String root, Map<String, String> values, UUID id) {
    String text = fill(root, values);
    Location folder =
        firstFree(Location.parse(text), Location.parse(text.replaceFirst("/*$", "") + suffix(id)));
    // The root as it was read when it was allowed, up to the first folder that varies.
    String fixed = Location.parse(root).toLiteral().replaceFirst("[^/]*\\{\\{.*", "");
    return fixed.endsWith("://")
        ? folder
        : locationGuard.requireUnder(Location.parseLiteral(fixed), folder);
  }

  private Location firstFree(Location preferred, Location unique) {
    return !copied
            && store.overlapping(folders.storage().canonical(preferred)).isEmpty()
            && !holdsFiles(preferred)
        ? preferred
        : unique;
  }

  private boolean holdsFiles(Location folder) {
    return folders.storage().reaches(folder)
        && !folders.storage().list(folder).orElse(List.of()).isEmpty();
  }

  private static Map<String, String> placeholders(
      Node schema, String name, Map<String, String> properties) {
    Map<String, String> values = new HashMap<>();
    properties.forEach(
        (key, value) -> {
          if (key.startsWith("placeholder-")) {
            values.put(key.substring("placeholder-".length()), value);
          }
        });
    values.putAll(
        Map.of(
            "catalog",
            schema.name().prefix(2).last(),
            "schema",
            schema.entry().name(),
            "fileset",
            name));
    return values;
  }

  private static String fill(String location, Map<String, String> values) {
    return PLACEHOLDER
        .matcher(location)
        .replaceAll(
            placeholder -> {
              String value = values.get(placeholder.group(1));
              if (value == null) {
                throw new InvalidArgumentException(
                    "The location %s needs the fileset to have the property 'placeholder-%s'."
                        .formatted(location, placeholder.group(1)));
              }
              return Matcher.quoteReplacement(segment(value));
            });
  }

  /** A name as one segment of a path, on any file system. */
  private static String segment(String name) {
    String safe = name.replaceAll("[^\\w.=@-]|^\\.", "_");
    return safe.substring(0, Math.min(safe.length(), 200));
  }

  private static String suffix(UUID id) {
    return "-" + id.toString().substring(0, 8);
  }
}
