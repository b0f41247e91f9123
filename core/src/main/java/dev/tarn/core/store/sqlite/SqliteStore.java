package dev.tarn.core.store.sqlite;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.Transaction;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** A store in one SQLite file, in WAL mode with a sync at every commit. */
public final class SqliteStore extends SqlReader implements Store {
  private static final int MAX_READERS = 8;

  private final Path file;
  private final GroupCommitter writer;
  private final Semaphore readers = new Semaphore(MAX_READERS);
  private final ConcurrentLinkedQueue<SqlConnection> idleReaders = new ConcurrentLinkedQueue<>();
  private volatile boolean closed;

  private SqliteStore(Path file, SqlConnection connection) {
    this.file = file;
    this.writer = new GroupCommitter(file, connection);
  }

  /** Opens a store, creating or migrating it as needed. No other process may have it open. */
  public static SqliteStore open(Path file) {
    try {
      SqlConnection connection = SqlConnection.open(file);
      try {
        connection.migrate(file);
      } catch (RuntimeException e) {
        connection.close();
        throw e;
      }
      return new SqliteStore(file, connection);
    } catch (SqlConnection.Failed e) {
      throw SqliteFailures.harmless(file, e);
    }
  }

  @Override
  public <T> T write(Function<Transaction, T> work) {
    return writer.write(work);
  }

  @Override
  <T> List<T> query(String sql, SqlConnection.RowMapper<T> mapper, Object... parameters) {
    readers.acquireUninterruptibly();
    try {
      if (closed) {
        throw new UnavailableException("The store is closed.");
      }
      SqlConnection connection =
          Objects.requireNonNullElseGet(idleReaders.poll(), () -> SqlConnection.open(file));
      try {
        return connection.query(sql, mapper, parameters);
      } finally {
        idleReaders.add(connection);
      }
    } catch (SqlConnection.Failed e) {
      throw SqliteFailures.harmless(file, e);
    } finally {
      readers.release();
    }
  }

  @Override
  public void close() {
    closed = true;
    readers.acquireUninterruptibly(MAX_READERS);
    try {
      idleReaders.forEach(SqlConnection::close);
      idleReaders.clear();
    } finally {
      readers.release(MAX_READERS);
      writer.close();
    }
  }
}
