package dev.tarn.providers.jdbc;

import dev.tarn.api.error.UnavailableException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.Semaphore;
import org.postgresql.PGConnection;

/**
 * The connections over which rows are read. They are not the pool's, so a slow reader keeps no
 * other call waiting, and one that stops early need not fetch the rest.
 */
final class Readers {
  private static final int MOST = 32;

  /** A query may work for long before it has a row, so the limit for other answers is too short. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  private final JdbcAddress address;
  private final String setup;
  private final Semaphore places = new Semaphore(MOST);

  Readers(JdbcAddress address, String setup) {
    this.address = address;
    this.setup = setup;
  }

  /** A failure to connect is the source's, whatever its SQL state, so it is unchecked. */
  Connection open() throws SQLException {
    if (!places.tryAcquire()) {
      throw new UnavailableException(
          "The database is being read by %s queries already. Try again shortly.".formatted(MOST));
    }
    Connection connection;
    try {
      Properties settings = new Properties();
      settings.putAll(address.settings());
      connection = DriverManager.getConnection(url(), settings);
    } catch (SQLException | RuntimeException e) {
      places.release();
      throw new IllegalStateException(e);
    }
    try {
      new Database.Session(connection).execute(setup);
      connection.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());
      return connection;
    } catch (SQLException | RuntimeException e) {
      close(connection, false);
      throw e;
    }
  }

  /** If it is {@code early}, a query may be running, on another thread too. */
  void close(Connection connection, boolean early) throws SQLException {
    try (connection) {
      if (early) {
        stop(connection);
      }
    } finally {
      places.release();
    }
  }

  /** PostgreSQL works on until it has something to send, even if its client has gone. */
  private static void stop(Connection connection) throws SQLException {
    try {
      if (connection instanceof PGConnection postgres) {
        postgres.cancelQuery();
      }
    } finally {
      connection.abort(Runnable::run);
    }
  }

  /**
   * In its simple mode PostgreSQL's driver fetches all rows at once. The URL's last word counts.
   */
  private String url() {
    String url = address.url();
    return address.vendor() == Vendor.POSTGRESQL
        ? url + (url.contains("?") ? "&" : "?") + "preferQueryMode=extended"
        : url;
  }
}
