package dev.tarn.api;

import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A schema, which Iceberg calls a namespace and Paimon a database. */
public record SchemaInfo(
    UUID id,
    Name name,
    @Nullable String comment,
    Map<String, String> properties,
    @Nullable String storageRoot,
    Audit audit)
    implements ObjectInfo {
  public SchemaInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
