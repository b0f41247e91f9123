package dev.tarn.core.store.sqlite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.sqlite.SQLiteConfig;

/** One connection and its prepared statements, for one thread at a time. */
final class SqlConnection implements AutoCloseable {
  private static final int BUSY_TIMEOUT_MILLIS = 10_000;

  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  /** Makes a value of the current row. */
  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** A {@link SQLException} on its way through code that cannot declare one. */
  static final class Failed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failed(SQLException cause) {
      super(cause.getMessage(), cause);
    }
  }

  private SqlConnection(Connection connection) {
    this.connection = connection;
  }

  static SqlConnection open(Path file) {
    SQLiteConfig config = new SQLiteConfig();
    config.setJournalMode(SQLiteConfig.JournalMode.WAL);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setGetGeneratedKeys(false);
    try {
      // As a URI, because the driver takes a question mark in a plain path for its options.
      return new SqlConnection(config.createConnection("jdbc:sqlite:" + file.toUri()));
    } catch (SQLException e) {
      throw new Failed(e);
    }
  }

  void migrate(Path file) {
    try {
      Migrations.apply(connection, file);
    } catch (SQLException e) {
      throw new Failed(e);
    }
  }

  void execute(String sql, Object... parameters) {
    try {
      prepare(sql, parameters).executeUpdate();
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  <T> List<T> query(String sql, RowMapper<T> mapper, Object... parameters) {
    try (ResultSet rows = prepare(sql, parameters).executeQuery()) {
      List<T> values = new ArrayList<>();
      while (rows.next()) {
        values.add(mapper.map(rows));
      }
      return values;
    } catch (SQLException e) {
      throw failed(sql, e);
    }
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new Failed(e);
    }
  }

  private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    for (int i = 0; i < parameters.length; i++) {
      Object value = parameters[i];
      if (value instanceof Instant instant) {
        statement.setLong(i + 1, instant.toEpochMilli());
      } else {
        statement.setObject(i + 1, value instanceof Number ? value : value.toString());
      }
    }
    return statement;
  }

  /** The driver finalizes a statement that fails, so the next use must prepare it again. */
  private Failed failed(String sql, SQLException cause) {
    PreparedStatement spoiled = statements.remove(sql);
    try {
      if (spoiled != null) {
        spoiled.close();
      }
    } catch (SQLException e) {
      cause.addSuppressed(e);
    }
    return new Failed(cause);
  }
}
