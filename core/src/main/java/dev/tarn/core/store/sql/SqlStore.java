package dev.tarn.core.store.sql;

import dev.tarn.core.store.ChangeLog;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.Peers;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.Transaction;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** A store in a SQL database. */
public final class SqlStore extends SqlReader implements Store {
  private final Database database;
  private final GroupCommitter writer;

  private SqlStore(Database database) {
    super(database.dialect());
    this.database = database;
    this.writer = new GroupCommitter(database);
  }

  /**
   * Opens a store in one file, creating or migrating it as needed. No other process may have it
   * open.
   */
  public static SqlStore sqlite(Path file) {
    return new SqlStore(Sqlite.open(file));
  }

  /** Opens a store that any number of processes share, creating or migrating it as needed. */
  public static SqlStore postgres(String url) {
    return new SqlStore(Postgres.open(url));
  }

  @Override
  public <T> T write(Function<Transaction, T> work) {
    AtomicBoolean logged = new AtomicBoolean();
    T result =
        writer.write(
            transaction -> {
              T made = work.apply(transaction);
              logged.set(transaction.hasLogged());
              return made;
            });
    if (logged.get()) {
      ChangeWatch.changed();
    }
    return result;
  }

  @Override
  public ChangeLog log() {
    return new SqlChangeLog(this, writer);
  }

  @Override
  public Peers peers() {
    return database.peers();
  }

  @Override
  public List<UUID> matching(List<String> terms, int offset, int limit) {
    return query(
        dialect.findText,
        row -> UUID.fromString(row.getString(1)),
        dialect.textQuery(terms),
        limit,
        offset);
  }

  @Override
  public void backup(OutputStream out) {
    try {
      database.frozen(connection -> Backups.write(connection, out));
    } catch (SqlConnection.Failed e) {
      throw database.harmless(e);
    }
  }

  /**
   * Fills a store that nothing has used yet from a backup, whole or not at all, and returns the
   * number of its objects.
   */
  public long restore(InputStream backup) {
    return writer.write(transaction -> Backups.read(backup, transaction));
  }

  @Override
  <T> List<T> query(String sql, SqlConnection.RowMapper<T> mapper, Object... parameters) {
    try {
      return database.reading(connection -> connection.query(sql, mapper, parameters));
    } catch (SqlConnection.Failed e) {
      throw database.harmless(e);
    }
  }

  @Override
  public void close() {
    try (database) {
      writer.close();
    }
  }
}
