package dev.tarn.core.source;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogType;
import dev.tarn.api.error.InvalidArgumentException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A federated provider. One is made at every start, so until {@link #connect} it must leave its
 * source's client library unloaded.
 */
public interface Connector {
  /** The name that a {@link CatalogDefinition#provider} gives. */
  String name();

  CatalogType type();

  /** The properties that a form should ask for. */
  default List<ProviderInfo.Property> properties() {
    return List.of();
  }

  /**
   * Checks a catalog's properties, secrets among them, without connecting.
   *
   * @throws InvalidArgumentException if no source could be reached by them
   */
  void check(Map<String, String> properties);

  /** The properties that cannot change once a catalog is registered. */
  default Set<String> fixedProperties() {
    return Set.of();
  }

  /**
   * The properties of its tables, views and partitions that name a place, beside those that the
   * table formats know.
   */
  default Set<String> placeProperties() {
    return Set.of();
  }

  /** Whether such a source lives in this process, so that closing it loses all that it holds. */
  default boolean isInMemory(Map<String, String> properties) {
    return false;
  }

  /** Opens the source of a catalog whose properties have passed {@link #check}. */
  Source connect(Map<String, String> properties);
}
