package dev.tarn.api.model;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.VersionChange;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A version to add to a model.
 *
 * @param uris where the version's files are or come from, by name; at least one. Tarn does not read
 *     them.
 * @param aliases other names for the version, which must not be numbers
 * @param hosted whether Tarn is to keep a folder for the files. Such a version is not ready until
 *     it is {@link VersionChange.Finish finished}.
 */
public record VersionDefinition(
    Map<String, String> uris,
    List<String> aliases,
    @Nullable String comment,
    Map<String, String> properties,
    boolean hosted) {
  /** The name of a URI that was given none. */
  public static final String UNNAMED = "unknown";

  /** The property that holds the id of the run that made the version. */
  public static final String RUN_ID = "run_id";

  public VersionDefinition {
    uris = PropertyMaps.copyOf(uris);
    aliases = List.copyOf(aliases);
    properties = PropertyMaps.copyOf(properties);
  }
}
