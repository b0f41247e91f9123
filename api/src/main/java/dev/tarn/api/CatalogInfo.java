package dev.tarn.api;

import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A catalog. Its properties leave out secrets, which can be written but never read. */
public record CatalogInfo(
    UUID id,
    Name name,
    CatalogType type,
    String provider,
    @Nullable String comment,
    Map<String, String> properties,
    @Nullable String storageRoot,
    boolean inUse,
    Audit audit)
    implements ObjectInfo {
  public CatalogInfo {
    properties = PropertyMaps.copyOf(properties);
  }

  /** Whether a source other than Tarn is the truth about what the catalog holds. */
  public boolean federated() {
    return !Set.of(CatalogDefinition.NATIVE, "fileset", "model").contains(provider);
  }
}
