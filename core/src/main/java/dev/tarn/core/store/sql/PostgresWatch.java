package dev.tarn.core.store.sql;

import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks every second, on a connection of its own, whether the database still answers and takes
 * writes. No time limit on a statement can do this job: some may rightly wait for long, one that is
 * stuck in sending has no limit at all, and a primary that was demoted answers reads at once.
 */
final class PostgresWatch implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresWatch.class);
  private static final int SILENCE_SECONDS = 5;

  private final String url;
  private final Properties settings = new Properties();
  private final Runnable onOutage;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread watcher = new Thread(task, "tarn-store-watch");
            watcher.setDaemon(true);
            return watcher;
          });

  private volatile @Nullable SQLException outage;

  /** Only the thread uses this. */
  private @Nullable SqlConnection connection;

  private volatile @Nullable IntSupplier toShow;

  /** What {@link #connection} shows now. */
  private @Nullable Integer shown;

  /** {@code onOutage} runs as each outage begins, once {@link #requireAvailable} fails. */
  PostgresWatch(String url, Properties common, Runnable onOutage) {
    this.url = url;
    this.onOutage = onOutage;
    settings.putAll(common);
    settings.put("socketTimeout", Integer.toString(SILENCE_SECONDS));
  }

  void start() {
    var unused = thread.scheduleWithFixedDelay(this::look, 0, 1, TimeUnit.SECONDS);
  }

  /**
   * Shows a number to the store's other nodes. It is the key of a shared lock on this connection,
   * and so goes when the node does.
   */
  void show(IntSupplier number) {
    toShow = number;
    CompletableFuture.runAsync(this::look, thread).join();
  }

  /** The addresses of the nodes that {@link #show} another number. */
  static List<String> showingAnother(SqlConnection connection, int number) {
    return connection.query(
        """
        SELECT coalesce(host(client_addr), 'an unknown address')
        FROM pg_locks JOIN pg_stat_activity USING (pid)
        WHERE locktype = 'advisory' AND objsubid = 2 AND datname = current_database()
          AND classid = 'head'::regclass AND objid::int <> ?
        """,
        row -> row.getString(1),
        number);
  }

  /** Fails at once during an outage, so that nobody waits for what will not come. */
  void requireAvailable() throws SQLException {
    SQLException known = outage;
    if (known != null) {
      throw new SQLException(known.getMessage(), "08006", known);
    }
  }

  @Override
  public synchronized void close() {
    if (!thread.isShutdown()) {
      thread.execute(this::disconnect);
      thread.shutdown();
    }
  }

  private void look() {
    SQLException before = outage;
    SQLException now = findOutage();
    outage = now;
    if (before == null && now != null) {
      LOG.warn("The store's database is not available: {}", now.getMessage());
      onOutage.run();
    } else if (before != null && now == null) {
      LOG.warn("The store's database is available again.");
    }
  }

  private @Nullable SQLException findOutage() {
    boolean fresh = connection == null;
    try {
      if (connection == null) {
        connection = connect();
      }
      if (connection.number("SELECT current_setting('transaction_read_only')::boolean::int") == 0) {
        updateShown(connection);
        return null;
      }
      disconnect();
      return new SQLException("It has become read-only, as a standby is.");
    } catch (SqlConnection.Failed e) {
      disconnect();
      if (e.getCause() instanceof SQLException failure
          && failure.getCause() instanceof SocketTimeoutException) {
        return new SQLException("It has not answered for " + SILENCE_SECONDS + " seconds.", e);
      }
      if (!fresh) {
        // One connection may be ended while the others are sound.
        return findOutage();
      }
      // A server that only refuses one more login still serves the connections that it has.
      return e.state().matches("(08|57)...") ? new SQLException(e.getMessage(), e) : null;
    }
  }

  private void updateShown(SqlConnection connection) {
    IntSupplier source = toShow;
    Integer number = source == null ? null : source.getAsInt();
    if (number != null && !number.equals(shown)) {
      String lock = "SELECT pg_advisory_%s_shared('head'::regclass::int, ?::int)";
      connection.query(lock.formatted("lock"), row -> true, number);
      if (shown != null) {
        connection.query(lock.formatted("unlock"), row -> true, shown);
      }
      shown = number;
    }
  }

  private SqlConnection connect() {
    try {
      Connection opened = DriverManager.getConnection(url, settings);
      // The URL may have a socketTimeout of its own.
      opened.setNetworkTimeout(Runnable::run, SILENCE_SECONDS * 1000);
      return new SqlConnection(opened);
    } catch (SQLException e) {
      throw new SqlConnection.Failed(e);
    }
  }

  private void disconnect() {
    if (connection != null) {
      connection.abort();
      connection = null;
      shown = null;
    }
  }
}
