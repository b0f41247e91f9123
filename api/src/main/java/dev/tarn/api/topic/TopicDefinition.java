package dev.tarn.api.topic;

import dev.tarn.api.PropertyMaps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A topic. Its properties are its source's settings, such as {@code partition-count}. */
public record TopicDefinition(@Nullable String comment, Map<String, String> properties) {
  public TopicDefinition {
    properties = PropertyMaps.copyOf(properties);
  }
}
