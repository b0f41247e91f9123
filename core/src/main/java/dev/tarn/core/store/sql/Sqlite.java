package dev.tarn.core.store.sql;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import org.sqlite.SQLiteConfig;

/**
 * One SQLite file, in WAL mode with a sync at every commit. Its {@code user_version} is its format.
 */
final class Sqlite implements Database {
  private static final int MAX_READERS = 8;
  private static final int BUSY_TIMEOUT_MILLIS = 10_000;

  private final Path file;
  private final SqlConnection writer;
  private final Semaphore readers = new Semaphore(MAX_READERS);
  private final Deque<SqlConnection> idleReaders = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  private Sqlite(Path file, SqlConnection writer) {
    this.file = file;
    this.writer = writer;
  }

  static Sqlite open(Path file) {
    try {
      SqlConnection connection = connect(file);
      try {
        long format = connection.number("PRAGMA user_version");
        if (format != Migrations.latest()) {
          connection.execute("BEGIN IMMEDIATE");
          Migrations.run(format, SqlDialect.SQLITE, connection, file);
          connection.script("PRAGMA user_version = %s; COMMIT;".formatted(Migrations.latest()));
        }
      } catch (RuntimeException e) {
        connection.close();
        throw e;
      }
      return new Sqlite(file, connection);
    } catch (SqlConnection.Failed e) {
      throw SqliteFailures.harmless(file, e);
    }
  }

  static SqlConnection connect(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setGetGeneratedKeys(false);
    // Or a secret would linger in free pages, in the clear or under a key that was rotated out.
    config.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
    try {
      // As a URI, because the driver takes a question mark in a plain path for its options.
      return new SqlConnection(config.createConnection("jdbc:sqlite:" + file.toUri()));
    } catch (SQLException e) {
      throw new SqlConnection.Failed(e);
    }
  }

  @Override
  public SqlDialect dialect() {
    return SqlDialect.SQLITE;
  }

  @Override
  public <T> T reading(Function<SqlConnection, T> work) {
    readers.acquireUninterruptibly();
    try {
      if (closed) {
        throw new UnavailableException("The store is closed.");
      }
      SqlConnection connection =
          Objects.requireNonNullElseGet(idleReaders.poll(), () -> connect(file));
      try {
        return work.apply(connection);
      } finally {
        idleReaders.push(connection);
      }
    } finally {
      readers.release();
    }
  }

  @Override
  public void frozen(Consumer<SqlConnection> work) {
    try (SqlConnection connection = connect(file)) {
      connection.execute("BEGIN");
      work.accept(connection);
    }
  }

  @Override
  public void writing(Consumer<SqlConnection> work) {
    work.accept(writer);
  }

  @Override
  public void begin(SqlConnection connection) {
    connection.execute("BEGIN IMMEDIATE");
  }

  @Override
  public void announce(SqlConnection connection, List<Entry> touched) {}

  @Override
  public TarnException harmless(SqlConnection.Failed failure) {
    return SqliteFailures.harmless(file, failure);
  }

  @Override
  public TarnException ofCommit(SqlConnection.Failed failure) {
    return SqliteFailures.ofCommit(file, failure);
  }

  /** A rename keeps the inodes of the file and its folder, and a copy gets others. */
  @Override
  public String fingerprint() {
    try {
      return Files.getAttribute(file.resolveSibling("."), "unix:ino")
          + "/"
          + Files.getAttribute(file, "unix:ino");
    } catch (IOException e) {
      throw new StorageException("Cannot look at %s: %s.".formatted(file, e.getMessage()), e);
    }
  }

  @Override
  public Peers peers() {
    return Peers.NONE;
  }

  /** The writer goes last, so that it can fold the log into the file. */
  @Override
  public void close() {
    closed = true;
    readers.acquireUninterruptibly(MAX_READERS);
    try (writer) {
      idleReaders.forEach(SqlConnection::close);
      idleReaders.clear();
    } finally {
      readers.release(MAX_READERS);
    }
  }
}
