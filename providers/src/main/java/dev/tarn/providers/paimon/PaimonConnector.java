package dev.tarn.providers.paimon;

import dev.tarn.api.CatalogType;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.core.source.Source;
import dev.tarn.providers.hive.MetastoreAddress;
import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.HttpAddress;
import dev.tarn.providers.source.Warehouse;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The provider {@code lakehouse-paimon}. */
public final class PaimonConnector implements Connector {
  private static final String BACKEND = "catalog-backend";
  private static final List<String> BACKENDS = List.of("filesystem", "jdbc", "hive", "rest");

  private final Storage storage;

  public PaimonConnector(Storage storage) {
    this.storage = storage;
  }

  @Override
  public String name() {
    return "lakehouse-paimon";
  }

  @Override
  public CatalogType type() {
    return CatalogType.RELATIONAL;
  }

  @Override
  public List<Property> properties() {
    return JdbcAddress.withLogin(
        Property.required(BACKEND, "Where the tables are listed. It cannot change later.")
            .among(BACKENDS),
        Property.required(
            Warehouse.PROPERTY, "The folder for new tables; for rest, the name there."),
        Property.optional("uri", "The backend's address: jdbc:…, thrift://… or http://…"),
        Property.secret("token", "The bearer token of a rest backend."));
  }

  @Override
  public void check(Map<String, String> given) {
    CatalogProperties properties = new CatalogProperties(name(), given);
    plan(properties);
    LockSettings.check(properties, properties.choice(BACKEND, BACKENDS));
  }

  @Override
  public Set<String> fixedProperties() {
    return Set.of(BACKEND);
  }

  @Override
  public Source connect(Map<String, String> given) {
    return plan(new CatalogProperties(name(), given)).get();
  }

  /** Checks the properties, and gives a way to connect by them. */
  private Supplier<Source> plan(CatalogProperties properties) {
    String backend = properties.choice(BACKEND, BACKENDS);
    if (backend.equals("rest")) {
      Map<String, String> settings = restSettings(properties);
      return () -> Backends.rest(storage, settings);
    }
    Location warehouse = Warehouse.of(properties);
    Map<String, String> lock = LockSettings.of(properties);
    if (backend.equals("hive")) {
      MetastoreAddress address = MetastoreAddress.of(properties, "uri");
      return () -> MetastoreBackend.open(address, storage, warehouse, lock);
    }
    if (backend.equals("jdbc")) {
      JdbcAddress address = JdbcAddress.of(properties, "uri", List.of(Vendor.values()));
      String key = properties.bypassed().getOrDefault("catalog-key", backend);
      return () -> Backends.jdbc(key, address, storage, warehouse, lock);
    }
    return () -> Backends.filesystem(storage, warehouse);
  }

  private static Map<String, String> restSettings(CatalogProperties properties) {
    if (!properties.optional("token-provider").orElse("bearer").matches("(?i)bear(er)?")) {
      throw properties.invalid("token-provider", "must be bearer, or be left out");
    }
    Map<String, String> settings = properties.bypassed(Pattern.compile("prefix|header\\..+"));
    settings.put("uri", HttpAddress.of(properties, "uri", "http://localhost:8080"));
    settings.put(
        Warehouse.PROPERTY, properties.required(Warehouse.PROPERTY, "the name of a catalog there"));
    // Paimon's client does not start without a token.
    settings.put("token.provider", "bear");
    settings.put("token", properties.optional("token").orElse("none"));
    return settings;
  }
}
