package dev.tarn.api.tag;

import dev.tarn.api.PropertyMaps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tag to create. */
public record TagDefinition(@Nullable String comment, Map<String, String> properties) {
  public TagDefinition {
    properties = PropertyMaps.copyOf(properties);
  }
}
