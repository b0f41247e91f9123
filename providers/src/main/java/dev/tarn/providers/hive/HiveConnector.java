package dev.tarn.providers.hive;

import dev.tarn.api.CatalogType;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.core.source.Source;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The provider {@code hive}. */
public final class HiveConnector implements Connector {
  private static final String URIS = "metastore.uris";
  private static final String LIST_ALL = "list-all-tables";
  private static final String CATALOG = "default.catalog";

  private final Storage storage;

  public HiveConnector(Storage storage) {
    this.storage = storage;
  }

  /** A metastore, for a catalog of another provider that keeps its tables there. */
  public static Source open(MetastoreAddress address) {
    return new HiveSource(new Metastore(address), LocalStorage.INSTANCE, true);
  }

  @Override
  public String name() {
    return "hive";
  }

  @Override
  public CatalogType type() {
    return CatalogType.RELATIONAL;
  }

  @Override
  public List<Property> properties() {
    return List.of(
        Property.required(URIS, "Such as thrift://localhost:9083."),
        Property.optional(LIST_ALL, "Whether to list Iceberg and Paimon tables too.")
            .among(List.of("false", "true")));
  }

  /** Where Spark and Iceberg look for a table, whatever its location says. */
  @Override
  public Set<String> placeProperties() {
    return Set.of(HiveProperties.PATH, HiveProperties.METADATA_LOCATION);
  }

  @Override
  public void check(Map<String, String> given) {
    CatalogProperties properties = new CatalogProperties(name(), given);
    MetastoreAddress.of(properties, URIS);
    properties.flag(LIST_ALL, false);
    if (!properties.optional(CATALOG).orElse("hive").equalsIgnoreCase("hive")) {
      throw properties.invalid(
          CATALOG, "must be hive: Tarn reaches only a metastore's default catalog");
    }
  }

  @Override
  public Source connect(Map<String, String> given) {
    CatalogProperties properties = new CatalogProperties(name(), given);
    return new HiveSource(
        new Metastore(MetastoreAddress.of(properties, URIS)),
        storage,
        properties.flag(LIST_ALL, false));
  }
}
