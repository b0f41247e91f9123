package dev.tarn.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A schema to create.
 *
 * @param storageRoot the folder under which managed tables go, instead of the parent's
 */
public record SchemaDefinition(
    @Nullable String comment, Map<String, String> properties, @Nullable String storageRoot) {
  public SchemaDefinition {
    properties = PropertyMaps.copyOf(properties);
  }

  /** A schema with nothing said about it. */
  public static SchemaDefinition empty() {
    return new SchemaDefinition(null, Map.of(), null);
  }
}
