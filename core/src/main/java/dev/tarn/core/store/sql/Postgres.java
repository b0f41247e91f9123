package dev.tarn.core.store.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Peers;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A PostgreSQL database, shared by any number of processes. Their writers take turns by locking the
 * table {@code head}, whose one row has the store's format and counts its commits.
 */
final class Postgres implements Database {
  private static final Logger LOG = LoggerFactory.getLogger(Postgres.class);
  private static final String DRIVER = "org.postgresql.Driver";
  private static final String READ_ONLY = "25006";
  private static final int CONNECTIONS = 9;
  private static final int LOCK_HOLDERS = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** How long a statement's answer may take, even if the database answers others. */
  private static final Duration ANSWER = Duration.ofSeconds(15);

  /** The same for a statement that waits for a lock: longer than the session's lock_timeout. */
  static final Duration LOCK_ANSWER = Duration.ofSeconds(35);

  /** Any number will do that nothing else in the database locks. */
  private static final long MIGRATION_LOCK = 0x7461726e_00000001L;

  /**
   * A node that hangs, or is cut off, must not keep its locks, and no setting of the server's may
   * weaken a commit.
   */
  private static final String SESSION =
      """
      SET idle_in_transaction_session_timeout = '20s'; SET lock_timeout = '30s';
      SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
      SET default_transaction_isolation = 'read committed';
      SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'
      """;

  private final String name;
  private final HikariDataSource pool;

  /** Apart from the others, which those who hold locks need to get on. */
  private final HikariDataSource lockHolders;

  private final Set<SqlConnection> lent = ConcurrentHashMap.newKeySet();
  private final PostgresWatch watch;
  private final PostgresPeers peers;

  private Postgres(String url) {
    // Parameters may hold a password.
    this.name = url.replaceFirst("\\?.*", "").replaceFirst("//.*@", "//");
    if (!isUsable(url)) {
      throw new InvalidArgumentException(
          "The store must be a URL such as jdbc:postgresql://host/database?user=tarn&password=secret.");
    }
    this.pool = pool(url, "tarn-store", CONNECTIONS);
    this.lockHolders = pool(url, "tarn-locks", LOCK_HOLDERS);
    this.watch = new PostgresWatch(url, settings(), this::cutConnections);
    this.peers = new PostgresPeers(this);
  }

  static Postgres open(String url) {
    Postgres database = new Postgres(url);
    try {
      database.watch.start();
      database.writing(
          connection -> connection.waiting(Duration.ZERO, () -> database.migrate(connection)));
      database.peers.await();
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e instanceof SqlConnection.Failed failed ? database.harmless(failed) : e;
    }
  }

  @Override
  public SqlDialect dialect() {
    return SqlDialect.POSTGRESQL;
  }

  @Override
  public <T> T reading(Function<SqlConnection, T> work) {
    return borrowing(pool, work);
  }

  /** Like {@link #reading}, for a connection that holds locks while other work goes on. */
  <T> T locking(Function<SqlConnection, T> work) {
    return borrowing(lockHolders, work);
  }

  @Override
  public void frozen(Consumer<SqlConnection> work) {
    writing(
        connection -> {
          connection.script(
              "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL idle_in_transaction_session_timeout = 0");
          try {
            work.accept(connection);
          } finally {
            connection.execute("ROLLBACK");
          }
        });
  }

  @Override
  public void writing(Consumer<SqlConnection> work) {
    reading(
        connection -> {
          work.accept(connection);
          return connection;
        });
  }

  @Override
  public void begin(SqlConnection connection) {
    connection.waiting(
        LOCK_ANSWER, () -> connection.script("BEGIN; LOCK TABLE head IN EXCLUSIVE MODE"));
  }

  @Override
  public void announce(SqlConnection connection, List<Entry> touched) {
    PostgresPeers.announce(connection, touched);
  }

  @Override
  public TarnException harmless(SqlConnection.Failed failure) {
    String state = failure.state();
    Throwable cause = requireNonNull(failure.getCause());
    // The pool says only that it has waited. Its cause says for what.
    String problem =
        (cause instanceof SQLTransientConnectionException
                ? requireNonNullElse(cause.getCause(), cause)
                : cause)
            .getMessage();
    if (state.equals("54000")) {
      return new InvalidArgumentException(
          "A name or a location is too long for PostgreSQL to index. Choose a shorter one.",
          failure);
    }
    if (state.equals("53100")) {
      return new StorageException(
          "The disk of %s is full, so nothing was changed. Free some space and try again."
              .formatted(name),
          failure);
    }
    // Lost connections, shutdowns, a standby that is not yet promoted, and waits that were too
    // long.
    boolean away =
        cause instanceof SQLTransientConnectionException
            || state.matches("(08|53|57)...|25P03|55P03|")
            || state.equals(READ_ONLY);
    return away
        ? new UnavailableException(
            "The store %s is not available: %s".formatted(name, problem), failure)
        : new StorageException("The store %s failed: %s".formatted(name, problem), failure);
  }

  @Override
  public TarnException ofCommit(SqlConnection.Failed failure) {
    return new OutcomeUnknownException(
        "The store %s failed while committing, so the change may or may not have been made: %s"
            .formatted(name, failure.getMessage()),
        failure);
  }

  /** A standby has its primary's identifier and object ids, and a dump that is loaded has not. */
  @Override
  public String fingerprint() {
    return reading(
        connection ->
            connection
                .query(
                    """
                    SELECT concat_ws('/', system_identifier, oid, CAST(to_regclass('objects') AS oid))
                    FROM pg_control_system(), pg_database WHERE datname = current_database()
                    """,
                    row -> row.getString(1))
                .get(0));
  }

  @Override
  public Peers peers() {
    return peers;
  }

  PostgresWatch watch() {
    return watch;
  }

  @Override
  public void close() {
    try (pool;
        lockHolders;
        watch) {
      peers.close();
    }
  }

  /** Of the nodes that start at once, one migrates and the others find it done. */
  private void migrate(SqlConnection connection) {
    connection.execute("BEGIN");
    try {
      connection.query("SELECT pg_advisory_xact_lock(?)", row -> true, MIGRATION_LOCK);
      String encoding = connection.query("SHOW server_encoding", row -> row.getString(1)).get(0);
      if (!encoding.equals("UTF8")) {
        throw new UnsupportedException(
            "The database %s has the encoding %s. Create one with ENCODING 'UTF8'."
                .formatted(name, encoding));
      }
      if (connection.number("SELECT count(to_regclass('head'))") == 0) {
        connection.script(
            "CREATE TABLE head (format BIGINT NOT NULL, commits BIGINT NOT NULL); INSERT INTO head VALUES (0, 0)");
      }
      long format = connection.number("SELECT format FROM head");
      if (format != Migrations.latest()) {
        Migrations.run(format, SqlDialect.POSTGRESQL, connection, name);
        connection.script("UPDATE head SET format = " + Migrations.latest());
      }
      connection.execute("COMMIT");
    } catch (UnsupportedException e) {
      connection.execute("ROLLBACK");
      throw e;
    }
  }

  private <T> T borrowing(HikariDataSource from, Function<SqlConnection, T> work) {
    try {
      watch.requireAvailable();
      Connection borrowed = from.getConnection();
      SqlConnection connection = new SqlConnection(borrowed);
      lent.add(connection);
      try {
        // An outage that began during the wait has not cut this connection.
        watch.requireAvailable();
        return work.apply(connection);
      } catch (SqlConnection.Failed e) {
        // Behind a load balancer, only some connections may lead to a demoted primary.
        if (e.state().equals(READ_ONLY)) {
          from.evictConnection(borrowed);
        }
        throw e;
      } finally {
        lent.remove(connection);
        giveBack(borrowed);
      }
    } catch (SQLException e) {
      throw new SqlConnection.Failed(e);
    }
  }

  /** The work's outcome stands, even if its connection was cut meanwhile. */
  private static void giveBack(Connection connection) {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("A connection was lost while it was lent", e);
    }
  }

  /** Ends every wait for the database, and lets the next connections find the primary anew. */
  private void cutConnections() {
    lent.forEach(SqlConnection::abort);
    pool.getHikariPoolMXBean().softEvictConnections();
    lockHolders.getHikariPoolMXBean().softEvictConnections();
  }

  /** What the URL says of any of these wins. */
  private static Properties settings() {
    Properties settings = new Properties();
    settings.put("ApplicationName", "tarn");
    settings.put("socketTimeout", Long.toString(ANSWER.toSeconds()));
    settings.put("tcpKeepAlive", "true");
    settings.put("targetServerType", "primary");
    // All of a URL's hosts share one connectTimeout, so a dead one must not always be tried first,
    // nor again soon. Once no host is known to be the primary, the driver tries them all anyway.
    settings.put("loadBalanceHosts", "true");
    settings.put("hostRecheckSeconds", "3600");
    return settings;
  }

  private static HikariDataSource pool(String url, String name, int size) {
    HikariConfig config = new HikariConfig();
    config.setPoolName(name);
    config.setDriverClassName(DRIVER);
    config.setJdbcUrl(url);
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(PATIENCE.toMillis());
    config.setValidationTimeout(PATIENCE.toMillis() / 2);
    config.setInitializationFailTimeout(-1);
    config.setConnectionInitSql(SESSION);
    config.setDataSourceProperties(settings());
    return new HikariDataSource(config);
  }

  private static boolean isUsable(String url) {
    try {
      return DriverManager.getDriver(url).getClass().getName().equals(DRIVER);
    } catch (SQLException e) {
      return false;
    }
  }
}
