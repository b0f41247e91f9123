package dev.tarn.acceptance.providers;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A SQL server, with a login that needs its password. */
abstract class SqlService extends Service {
  static final String USER = "catalog";
  static final String PASSWORD = "pw-Zx81-hidden";

  SqlService(String name) {
    super(name);
  }

  /** The URL of a database, as a catalog's definition would have it. */
  abstract String url(String database);

  abstract Connection connect() throws SQLException;

  /** Runs statements as the administrator, and gives the first column of the last one's rows. */
  final List<String> sql(String... statements) {
    start();
    return run(statements);
  }

  final List<String> run(String... statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      List<String> values = new ArrayList<>();
      for (String sql : statements) {
        values.clear();
        if (statement.execute(sql)) {
          ResultSet rows = statement.getResultSet();
          while (rows.next()) {
            values.add(rows.getString(1));
          }
        }
      }
      return values;
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
