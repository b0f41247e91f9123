package dev.tarn.api.topic;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A topic. */
public record TopicInfo(
    UUID id, Name name, @Nullable String comment, Map<String, String> properties, Audit audit)
    implements ObjectInfo {
  public TopicInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
