package dev.tarn.providers.jdbc;

import dev.tarn.providers.source.Pool;
import dev.tarn.providers.source.Timeouts;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connections to one database, each of which first runs the statements in {@code setup}. */
public record JdbcConnections(JdbcAddress address, List<String> setup)
    implements Pool.Connections<Connection, SQLException> {
  private static final Logger LOG = LoggerFactory.getLogger(JdbcConnections.class);

  /** A failure to connect is the source's, whatever its SQL state, so it is unchecked. */
  @Override
  public Connection open() {
    Properties settings = new Properties();
    settings.putAll(address.settings());
    try {
      Connection connection = DriverManager.getConnection(address.url(), settings);
      try (Statement statement = connection.createStatement()) {
        for (String sql : setup) {
          statement.execute(sql);
        }
      } catch (SQLException e) {
        close(connection);
        throw e;
      }
      return connection;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public boolean answers(Connection connection) {
    try {
      return connection.isValid(Timeouts.CONNECT_SECONDS);
    } catch (SQLException e) {
      return false;
    }
  }

  /** Drivers close a connection whose socket failed, and it then answers no more. */
  @Override
  public boolean isSpoiledBy(Exception failure) {
    return !(failure instanceof SQLException);
  }

  @Override
  public void close(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("A connection did not close: SQL state {}", e.getSQLState());
    }
  }
}
