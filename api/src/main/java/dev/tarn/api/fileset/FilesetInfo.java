package dev.tarn.api.fileset;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A fileset.
 *
 * @param locations the URLs of its folders, by name
 */
public record FilesetInfo(
    UUID id,
    Name name,
    boolean managed,
    Map<String, String> locations,
    @Nullable String comment,
    Map<String, String> properties,
    Audit audit)
    implements ObjectInfo {
  public FilesetInfo {
    locations = PropertyMaps.copyOf(locations);
    properties = PropertyMaps.copyOf(properties);
  }

  /** The URL of the default folder. */
  public String location() {
    return location(null);
  }

  /** The URL of the folder of this name, or of the default one for null. */
  public String location(@Nullable String locationName) {
    String location =
        locations.get(
            locationName == null
                ? properties.getOrDefault(
                    FilesetDefinition.DEFAULT_LOCATION, FilesetDefinition.UNNAMED)
                : locationName);
    if (location == null) {
      throw new InvalidArgumentException(
          "Fileset %s has no location '%s'. It has: %s."
              .formatted(name.display(), locationName, String.join(", ", locations.keySet())));
    }
    return location;
  }
}
