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
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A PostgreSQL database, shared by any number of processes. Their writers take turns by locking the
 * table {@code head}, whose one row has the store's format and counts its commits.
 */
final class Postgres implements Database {
  private static final String DRIVER = "org.postgresql.Driver";
  private static final int CONNECTIONS = 10;
  private static final int LOCK_HOLDERS = 16;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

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
    this.peers = new PostgresPeers(this);
  }

  static Postgres open(String url) {
    Postgres database = new Postgres(url);
    try {
      database.writing(database::migrate);
      database.peers.await();
      return database;
    } catch (RuntimeException e) {
      database.close();
      throw e instanceof SqlConnection.Failed failed ? database.harmless(failed) : e;
    }
  }

  @Override
  public Dialect dialect() {
    return Dialect.POSTGRESQL;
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
    connection.script("BEGIN; LOCK TABLE head IN EXCLUSIVE MODE");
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
            || state.matches("(08|53|57)...|25006|25P03|55P03|");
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

  @Override
  public Peers peers() {
    return peers;
  }

  @Override
  public void close() {
    try (pool;
        lockHolders) {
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
      String steps =
          Migrations.from(connection.number("SELECT format FROM head"), Dialect.POSTGRESQL, name);
      if (!steps.isEmpty()) {
        connection.script(steps + "UPDATE head SET format = " + Migrations.latest());
      }
      connection.execute("COMMIT");
    } catch (UnsupportedException e) {
      connection.execute("ROLLBACK");
      throw e;
    }
  }

  private static <T> T borrowing(HikariDataSource from, Function<SqlConnection, T> work) {
    try (Connection connection = from.getConnection()) {
      return work.apply(new SqlConnection(connection));
    } catch (SQLException e) {
      throw new SqlConnection.Failed(e);
    }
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
    config.addDataSourceProperty("ApplicationName", "tarn");
    config.addDataSourceProperty("socketTimeout", "60");
    config.addDataSourceProperty("tcpKeepAlive", "true");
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
