package dev.tarn.api.fileset;

import dev.tarn.api.PropertyMaps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A fileset to create.
 *
 * @param managed whether Tarn is to own the folders, and so delete them once the fileset is dropped
 *     and can no longer be restored
 * @param locations folders by name. A managed fileset needs none. Of several, the property {@value
 *     #DEFAULT_LOCATION} names the default.
 */
public record FilesetDefinition(
    boolean managed,
    Map<String, String> locations,
    @Nullable String comment,
    Map<String, String> properties) {
  /** The name of a location that was given none. */
  public static final String UNNAMED = "unknown";

  /** The property that names the default location. It cannot be changed. */
  public static final String DEFAULT_LOCATION = "default-location-name";

  public FilesetDefinition {
    locations = PropertyMaps.copyOf(locations);
    properties = PropertyMaps.copyOf(properties);
  }

  /** A fileset in one folder, or a managed one if that is null. */
  public static FilesetDefinition at(@Nullable String location, @Nullable String comment) {
    return new FilesetDefinition(
        location == null,
        location == null ? Map.of() : Map.of(UNNAMED, location),
        comment,
        Map.of());
  }
}
