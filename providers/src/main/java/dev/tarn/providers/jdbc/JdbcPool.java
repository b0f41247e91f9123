package dev.tarn.providers.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool.PoolInitializationException;
import dev.tarn.core.source.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The connections to one database. A pool that is not in use soon has none, and has no thread. */
public final class JdbcPool implements AutoCloseable {
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(1);

  /** A call may ask a question on a second connection while its first is in a transaction. */
  private static final int SIZE = 2 * Source.CONCURRENCY;

  /** One for all pools, each of which would otherwise start its own. */
  private static final ScheduledThreadPoolExecutor HOUSEKEEPER =
      new ScheduledThreadPoolExecutor(
          1,
          task -> {
            Thread thread = new Thread(task, "tarn-jdbc-housekeeper");
            thread.setDaemon(true);
            return thread;
          });

  static {
    HOUSEKEEPER.setRemoveOnCancelPolicy(true);
    // Otherwise each thread that has used a pool keeps it in memory after it is closed.
    System.getProperties().putIfAbsent("com.zaxxer.hikari.useWeakReferences", "true");
  }

  private final HikariDataSource connections;

  /** What is done with a connection. */
  public interface Use<T> {
    T on(Connection connection) throws SQLException;
  }

  /** Connects once, so that a wrong address or password fails now, and is not tried again. */
  private JdbcPool(HikariConfig config) {
    try {
      this.connections = new HikariDataSource(config);
    } catch (PoolInitializationException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  /**
   * Opens a pool.
   *
   * @param setup what each new connection runs first
   */
  public static JdbcPool open(JdbcAddress address, @Nullable String setup) {
    HikariConfig config = config(address.url());
    address.settings().forEach(config::addDataSourceProperty);
    config.setConnectionInitSql(setup);
    // The pool would otherwise undo what the address asks for.
    config.setReadOnly(address.readOnly());
    config.setConnectionTimeout(address.connectTimeout().toMillis());
    config.setMaximumPoolSize(SIZE);
    config.setIdleTimeout(IDLE_LIMIT.toMillis());
    JdbcPool pool = new JdbcPool(config);
    // Only now, as a pool without a minimum throws away the connection that it began with.
    pool.connections.getHikariConfigMXBean().setMinimumIdle(0);
    return pool;
  }

  /** A database in memory, which lives as long as the pool's one connection. */
  public static JdbcPool inMemory() {
    HikariConfig config = config("jdbc:sqlite::memory:");
    config.setMaximumPoolSize(1);
    config.setMaxLifetime(0);
    return new JdbcPool(config);
  }

  public <T> T with(Use<T> use) throws SQLException {
    try (Connection connection = borrow()) {
      return use.on(connection);
    }
  }

  /** Ends the session of a connection that is in use, so that no later call inherits its state. */
  void discard(Connection connection) {
    connections.evictConnection(connection);
  }

  @Override
  public void close() {
    connections.close();
  }

  /** A failure to connect is the source's, whatever its SQL state, so it is unchecked. */
  private Connection borrow() {
    try {
      return connections.getConnection();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static HikariConfig config(String url) {
    HikariConfig config = new HikariConfig();
    config.setPoolName("jdbc");
    config.setJdbcUrl(url);
    config.setMinimumIdle(1);
    config.setScheduledExecutor(HOUSEKEEPER);
    // One database that hangs would hold up the housekeeper of all.
    config.setKeepaliveTime(0);
    return config;
  }
}
