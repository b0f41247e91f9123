package dev.tarn.providers.jdbc;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Queries and statements on one database, with its refusals as Tarn's errors. */
public final class Database implements AutoCloseable {
  /** The classes of SQL state that say the connection, the login or the server has failed. */
  private static final Pattern SOURCE_FAILURE = Pattern.compile("(08|28|53|57|58|70|F0|XX).*");

  // PostgreSQL tells these by an SQL state, and MySQL by a number.
  private static final Set<String> TAKEN = Set.of("42P06", "42P07", "1007", "1050");
  private static final Set<String> MISSING =
      Set.of("3F000", "42P01", "1008", "1049", "1051", "1146");
  private static final Set<String> DENIED =
      Set.of("42501", "25006", "1044", "1142", "1143", "1227", "1290");
  private static final Set<String> LOCKED = Set.of("55P03", "40P01", "40001", "1205", "1213");

  private final JdbcPool pool;
  private final Readers readers;

  /** Reads the row that a result stands on. */
  public interface RowMapper<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** What is done in one transaction. */
  public interface Work {
    void run(Session session) throws SQLException;
  }

  /** One connection, while it is in use. */
  public record Session(Connection connection) {
    public void execute(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        statement.execute(sql);
      }
    }

    /** Whether a query gives any row. */
    public boolean finds(String sql) throws SQLException {
      try (Statement statement = connection.createStatement()) {
        statement.setEscapeProcessing(false);
        try (ResultSet rows = statement.executeQuery(sql + " LIMIT 1")) {
          return rows.next();
        }
      }
    }

    public <T> List<T> query(String sql, List<String> arguments, RowMapper<T> mapper)
        throws SQLException {
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int i = 0; i < arguments.size(); i++) {
          statement.setString(i + 1, arguments.get(i));
        }
        List<T> all = new ArrayList<>();
        try (ResultSet rows = statement.executeQuery()) {
          while (rows.next()) {
            all.add(mapper.read(rows));
          }
        }
        return all;
      }
    }
  }

  public Database(JdbcAddress address, String setup) {
    this.pool = JdbcPool.open(address, setup);
    this.readers = new Readers(address, setup);
  }

  Readers readers() {
    return readers;
  }

  /** Runs a query about one object, which is what a refusal will name. */
  public <T> List<T> query(
      ObjectKind kind, Name about, String sql, List<String> arguments, RowMapper<T> mapper) {
    return with(kind, about, connection -> new Session(connection).query(sql, arguments, mapper));
  }

  /** Runs statements in one transaction. */
  public void execute(ObjectKind kind, Name about, List<String> statements) {
    transaction(
        kind,
        about,
        session -> {
          for (String sql : statements) {
            session.execute(sql);
          }
        });
  }

  /** Commits the work unless it fails. MySQL commits each change to a schema by itself. */
  public void transaction(ObjectKind kind, Name about, Work work) {
    with(
        kind,
        about,
        connection -> {
          connection.setAutoCommit(false);
          try {
            work.run(new Session(connection));
            connection.commit();
          } catch (SQLException | RuntimeException e) {
            // A rollback would leave MySQL's table locks and temporary tables behind.
            pool.discard(connection);
            throw e;
          }
          return about;
        });
  }

  @Override
  public void close() {
    pool.close();
  }

  private <T> T with(ObjectKind kind, Name about, JdbcPool.Use<T> use) {
    try {
      return pool.with(use);
    } catch (SQLException e) {
      throw explain(kind, about, e);
    }
  }

  static RuntimeException explain(ObjectKind kind, Name about, SQLException failure) {
    String state = failure.getSQLState();
    if (state == null || failure.getErrorCode() < 0 || SOURCE_FAILURE.matcher(state).matches()) {
      return new IllegalStateException(failure);
    }
    String code = failure.getErrorCode() > 0 ? Integer.toString(failure.getErrorCode()) : state;
    String said =
        String.valueOf(failure.getMessage())
            .replaceFirst("^(ERROR: |\\(conn=\\d+\\) )", "")
            .replaceAll("\\n\\s*Position: \\d+", "")
            .replaceAll("\\s*\\n\\s*", "; ");
    String message = "The database refuses this for %s: %s".formatted(about.display(), said);
    if (TAKEN.contains(code)) {
      return new AlreadyExistsException(kind, null, message);
    }
    if (MISSING.contains(code)) {
      return new NotFoundException(kind, about, message);
    }
    if (DENIED.contains(code)) {
      return new ForbiddenException(message, failure);
    }
    return LOCKED.contains(code)
        ? new ConflictException(message + ". Another session is using it; try again.", failure)
        : new InvalidArgumentException(message, failure);
  }
}
