package dev.tarn.providers.iceberg;

import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.JdbcPool;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** Opens Iceberg's JDBC and REST catalogs. */
final class Backends {
  private Backends() {}

  static Backend jdbc(
      String name,
      JdbcAddress address,
      Storage storage,
      Location warehouse,
      boolean initializes,
      boolean hasViews) {
    return open(
        name,
        new Clients(JdbcPool.open(address, null), address.vendor() == Vendor.SQLITE),
        storage,
        warehouse,
        initializes,
        hasViews);
  }

  /** Only the pointers are in memory. Files are real, so that engines can use the tables. */
  static Backend memory(String name, Storage storage, Location warehouse) {
    return open(name, new Clients(JdbcPool.inMemory(), true), storage, warehouse, true, true);
  }

  static Backend rest(String name, Storage storage, Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("io-impl", BackendFileIO.class.getName());
    all.put("rest-metrics-reporting-enabled", "false");
    RESTCatalog catalog =
        new RESTCatalog(
            config ->
                HTTPClient.builder(config)
                    .uri(config.get("uri"))
                    .withHeaders(RESTUtil.configHeaders(config))
                    .build());
    return initialized(new Backend(Backend.Kind.REST, catalog, storage, true, () -> {}), name, all);
  }

  /**
   * Keys are given for a table's folder. One that is named for the table alone could hold a nested
   * schema's tables, or the files of a table that had the name before.
   */
  static String uniqueFolders(Location warehouse) {
    return Boolean.toString(!warehouse.isLocal());
  }

  static Backend initialized(Backend backend, String name, Map<String, String> settings) {
    try {
      backend.catalog().initialize(name, settings);
      return backend;
    } catch (RuntimeException e) {
      backend.close();
      throw e;
    }
  }

  private static Backend open(
      String name,
      Clients clients,
      Storage storage,
      Location warehouse,
      boolean initializes,
      boolean hasViews) {
    JdbcCatalog catalog =
        new JdbcCatalog(settings -> new BackendFileIO(storage), settings -> clients, initializes);
    return initialized(
        new Backend(Backend.Kind.JDBC, catalog, storage, hasViews, clients::close),
        name,
        Map.of(
            // The library only logs this one, and the real one may hold a password.
            "uri",
            "jdbc:",
            "warehouse",
            warehouse.toLiteral(),
            CatalogProperties.UNIQUE_TABLE_LOCATION,
            uniqueFolders(warehouse),
            "jdbc.strict-mode",
            "true",
            "jdbc.schema-version",
            hasViews ? "V1" : "V0"));
  }

  /**
   * Tarn's pool in the place of the library's, which would repeat a commit whose answer was lost.
   */
  private static final class Clients extends JdbcClientPool {
    private final JdbcPool pool;
    private final boolean takesTurns;

    /** Callers that take turns share one connection, as a database in memory needs. */
    Clients(JdbcPool pool, boolean takesTurns) {
      super(1, "jdbc:", Map.of());
      this.pool = pool;
      this.takesTurns = takesTurns;
    }

    @Override
    public <R> R run(Action<R, Connection, SQLException> action, boolean retry)
        throws SQLException {
      if (!takesTurns) {
        return pool.with(action::run);
      }
      synchronized (pool) {
        return pool.with(action::run);
      }
    }

    @Override
    public void close() {
      pool.close();
    }
  }
}
