package dev.tarn.api.tag;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A tag. */
public record TagInfo(
    UUID id, Name name, @Nullable String comment, Map<String, String> properties, Audit audit)
    implements ObjectInfo {
  public TagInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
