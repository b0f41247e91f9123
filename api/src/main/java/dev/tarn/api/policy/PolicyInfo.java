package dev.tarn.api.policy;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A policy. */
public record PolicyInfo(
    UUID id,
    Name name,
    PolicyContent content,
    boolean enabled,
    @Nullable String comment,
    Map<String, String> properties,
    Audit audit)
    implements ObjectInfo {
  public PolicyInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
