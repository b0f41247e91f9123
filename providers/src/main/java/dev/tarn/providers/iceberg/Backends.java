package dev.tarn.providers.iceberg;

import dev.tarn.core.storage.Location;
import dev.tarn.providers.jdbc.JdbcAddress;
import dev.tarn.providers.jdbc.JdbcConnections;
import dev.tarn.providers.jdbc.Vendor;
import dev.tarn.providers.source.Pool;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTUtil;

/** Opens Iceberg's JDBC and REST catalogs. */
final class Backends {
  private Backends() {}

  static Backend jdbc(
      String name, JdbcAddress address, Location warehouse, boolean initializes, boolean hasViews) {
    Pool<Connection, SQLException> pool = new Pool<>(new JdbcConnections(address, List.of()));
    return open(
        name,
        new Clients(pool, address.vendor() == Vendor.SQLITE),
        warehouse,
        initializes,
        hasViews);
  }

  /** Only the pointers are in memory. Files are real, so that engines can use the tables. */
  static Backend memory(String name, Location warehouse) {
    Pool<Connection, SQLException> pool =
        new Pool<>(new JdbcConnections(JdbcAddress.inMemory(), List.of()));
    return open(name, new Clients(pool, true), warehouse, true, true);
  }

  static Backend rest(String name, Map<String, String> settings) {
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
    return initialized(new Backend(Backend.Kind.REST, catalog, true, () -> {}), name, all);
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
      String name, Clients clients, Location warehouse, boolean initializes, boolean hasViews) {
    JdbcCatalog catalog =
        new JdbcCatalog(settings -> new BackendFileIO(), settings -> clients, initializes);
    return initialized(
        new Backend(Backend.Kind.JDBC, catalog, hasViews, clients::close),
        name,
        Map.of(
            // The library only logs this one, and the real one may hold a password.
            "uri",
            "jdbc:",
            "warehouse",
            warehouse.toLiteral(),
            "jdbc.strict-mode",
            "true",
            "jdbc.schema-version",
            hasViews ? "V1" : "V0"));
  }

  /**
   * Tarn's pool in the place of the library's, which would repeat a commit whose answer was lost.
   */
  private static final class Clients extends JdbcClientPool {
    private final Pool<Connection, SQLException> pool;
    private final boolean takesTurns;

    /** Callers that take turns share one connection, as a database in memory needs. */
    Clients(Pool<Connection, SQLException> pool, boolean takesTurns) {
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
