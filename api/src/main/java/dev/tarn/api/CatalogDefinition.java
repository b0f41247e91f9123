package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A catalog to create.
 *
 * @param provider where the catalog's truth lives. FILESET and MODEL catalogs need none.
 * @param storageRoot the folder under which managed tables go, instead of the server's warehouse
 */
public record CatalogDefinition(
    CatalogType type,
    @Nullable String provider,
    @Nullable String comment,
    Map<String, String> properties,
    @Nullable String storageRoot) {
  /** The provider of relational catalogs that Tarn itself keeps. */
  public static final String NATIVE = "tarn";

  public CatalogDefinition {
    requireNonNull(type, "type");
    properties = PropertyMaps.copyOf(properties);
  }

  /** A native catalog with nothing else said. */
  public static CatalogDefinition nativeCatalog() {
    return new CatalogDefinition(CatalogType.RELATIONAL, NATIVE, null, Map.of(), null);
  }
}
