package dev.tarn.providers.postgresql;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.core.format.Widening;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.sql.SQLException;
import java.util.List;

/** Tries a change of type on a column's values, which PostgreSQL would round or cut in silence. */
final class Retyping {
  private static final String TYPE =
      "SELECT format_type(atttypid, atttypmod) FROM pg_catalog.pg_attribute WHERE attrelid = ?::regclass AND attname = ?::text";

  /** The SQL states of a value that a type does not take, and of a cast that does not exist. */
  private static final String NO_CAST = "22...|42846";

  private Retyping() {}

  /** Refuses the change unless each value comes back from the new type as it was. */
  static void requireLossless(
      Database.Session session, Name table, ColumnChange.UpdateColumnType change)
      throws SQLException {
    String name = SqlTables.column(change.path());
    String relation = Quotes.relation(table);
    String column = Quotes.name(name);
    String to = PostgresTypes.write(change.type(), name);
    String from = session.query(TYPE, List.of(relation, name), row -> row.getString(1)).get(0);
    if (Widening.keepsValues(PostgresTypes.read(from), change.type())) {
      return;
    }
    // Nothing is written between the look and the change, and no policy hides a row from it.
    session.execute("LOCK TABLE " + relation);
    session.execute("SET LOCAL row_security = off");
    String values = "SELECT 1 FROM %s WHERE num_nonnulls(%s) > 0".formatted(relation, column);
    if (!session.finds(values)) {
      return;
    }
    SqlTables.requireSameZoning(table, name, PostgresTypes.read(from), change.type());
    String back = "CAST(CAST(%s AS %s) AS %s)".formatted(column, to, from);
    // Not every type has an equality, but a numeric has one that sees past trailing zeros.
    String differs =
        from.startsWith("numeric")
            ? "%s IS DISTINCT FROM %s"
            : "(%s)::text COLLATE \"C\" IS DISTINCT FROM (%s)::text COLLATE \"C\"";
    try {
      if (session.finds(values + " AND " + differs.formatted(back, column))) {
        throw SqlTables.wouldChangeValues(table, name, "as " + to);
      }
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).matches(NO_CAST)) {
        throw SqlTables.wouldChangeValues(table, name, "as " + to);
      }
      throw e;
    }
  }
}
