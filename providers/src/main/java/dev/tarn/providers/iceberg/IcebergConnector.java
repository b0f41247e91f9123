package dev.tarn.providers.iceberg;

import dev.tarn.api.CatalogType;
import dev.tarn.core.source.Connector;
import dev.tarn.core.source.ProviderInfo.Property;
import dev.tarn.core.source.Source;
import dev.tarn.providers.hive.MetastoreAddress;
import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.HttpAddress;
import dev.tarn.providers.source.Timeouts;
import dev.tarn.providers.source.Warehouse;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The provider {@code lakehouse-iceberg}. */
public final class IcebergConnector implements Connector {
  private static final String BACKEND = "catalog-backend";
  private static final List<String> BACKENDS = List.of("jdbc", "hive", "rest", "memory");

  private final Storage storage;

  public IcebergConnector(Storage storage) {
    this.storage = storage;
  }

  @Override
  public String name() {
    return "lakehouse-iceberg";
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
        Property.optional("uri", "The backend's address: jdbc:…, thrift://… or http://…"),
        Property.optional(
            Warehouse.PROPERTY, "The folder for new tables; for rest, the name there."),
        Property.secret("token", "The bearer token of a rest backend."));
  }

  @Override
  public void check(Map<String, String> given) {
    plan(new CatalogProperties(name(), given));
  }

  @Override
  public Set<String> fixedProperties() {
    return Set.of(BACKEND);
  }

  @Override
  public boolean isInMemory(Map<String, String> given) {
    return given.getOrDefault(BACKEND, "").strip().equalsIgnoreCase("memory");
  }

  @Override
  public Source connect(Map<String, String> given) {
    return new IcebergSource(plan(new CatalogProperties(name(), given)).get());
  }

  /** Checks the properties, and gives a way to connect by them. */
  Supplier<Backend> plan(CatalogProperties properties) {
    String backend = properties.choice(BACKEND, BACKENDS);
    String name = properties.optional("catalog-backend-name").orElse(backend);
    if (backend.equals("rest")) {
      Map<String, String> settings = restSettings(properties);
      return () -> Backends.rest(name, storage, settings);
    }
    Location warehouse = Warehouse.of(properties);
    if (backend.equals("hive")) {
      MetastoreAddress address = MetastoreAddress.of(properties, "uri");
      return () -> MetastoreBackend.open(name, address, storage, warehouse);
    }
    if (backend.equals("memory")) {
      return () -> Backends.memory(name, storage, warehouse);
    }
    JdbcAddress address = JdbcAddress.of(properties, "uri", List.of(Vendor.values()));
    boolean initializes = properties.flag("jdbc-initialize", true);
    boolean hasViews =
        properties.optional("jdbc-schema-version").isEmpty()
            || properties.choice("jdbc-schema-version", List.of("v0", "v1")).equals("v1");
    return () -> Backends.jdbc(name, address, storage, warehouse, initializes, hasViews);
  }

  private static Map<String, String> restSettings(CatalogProperties properties) {
    Pattern passed =
        Pattern.compile(
            "token|credential|scope|audience|resource|oauth2-server-uri|prefix|header\\..+");
    Map<String, String> settings = properties.bypassed(passed);
    properties
        .all()
        .forEach(
            (key, value) -> {
              if (passed.matcher(key).matches()) {
                settings.put(key, value);
              }
            });
    settings.put("uri", HttpAddress.of(properties, "uri", "http://localhost:8181"));
    properties
        .optional(Warehouse.PROPERTY)
        .ifPresent(warehouse -> settings.put(Warehouse.PROPERTY, warehouse));
    settings.put(
        "rest.client.connection-timeout-ms",
        Integer.toString(
            properties.positive(
                "rest-client-connection-timeout-ms", Timeouts.CONNECT_SECONDS * 1000)));
    settings.put(
        "rest.client.socket-timeout-ms",
        Integer.toString(
            properties.positive("rest-client-socket-timeout-ms", Timeouts.ANSWER_SECONDS * 1000)));
    settings.put("rest.client.max-retries", "1");
    return settings;
  }
}
