package dev.tarn.api;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A metalake: a set of catalogs, apart from all others. */
public record MetalakeInfo(
    UUID id,
    Name name,
    @Nullable String comment,
    Map<String, String> properties,
    boolean inUse,
    Audit audit)
    implements ObjectInfo {
  public MetalakeInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
