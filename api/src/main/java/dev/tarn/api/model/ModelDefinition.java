package dev.tarn.api.model;

import dev.tarn.api.PropertyMaps;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model to register.
 *
 * @param firstVersion the number of its first version: Gravitino counts from 0, and Unity Catalog
 *     from 1
 */
public record ModelDefinition(
    @Nullable String comment, Map<String, String> properties, int firstVersion) {
  public ModelDefinition {
    properties = PropertyMaps.copyOf(properties);
    if (firstVersion != 0 && firstVersion != 1) {
      throw new InvalidArgumentException("A model's first version is 0 or 1.");
    }
  }
}
