package dev.tarn.providers.mysql;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.Widening;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;

/**
 * Looks at a table's rows before an ALTER TABLE that could change them. Even in strict mode MySQL
 * rounds numbers and times, cuts trailing spaces, and fills in nulls.
 */
final class ValueChecks {
  /** Others, such as MEMORY and BLACKHOLE, lose the rows that they are given. */
  private static final Set<String> DURABLE_ENGINES =
      Set.of("innodb", "myisam", "aria", "archive", "rocksdb");

  /** The SQL states of a value that a type does not take. */
  private static final String NO_FIT = "(22|01)...";

  private static final int WRONG_VALUE = 1366;

  private final Name table;
  private final List<Database.Work> checks = new ArrayList<>();

  ValueChecks(Name table) {
    this.table = table;
  }

  void column(ColumnSql before, ColumnSql after, boolean keyed) {
    Type from = before.describe().type();
    Type to = after.describe().type();
    // TEXT and BLOB are bounded, but strict mode refuses what is too long for them.
    if (!Widening.keepsValues(from, to)) {
      checks.add(session -> requireLossless(session, before, after));
    }
    boolean required = keyed || !after.describe().nullable();
    boolean fills =
        after.describe().autoIncrement() || (required && to.kind() == Type.Kind.TIMESTAMP);
    if (before.describe().nullable() && fills) {
      checks.add(
          session -> {
            if (session.finds(rows(SqlText.name(before.name()) + " IS NULL"))) {
              throw SqlTables.wouldChangeValues(
                  table, before.name(), "once its nulls are filled in");
            }
          });
    }
  }

  void engine(String engine) {
    if (!DURABLE_ENGINES.contains(engine.toLowerCase(Locale.ROOT))) {
      checks.add(
          session -> {
            if (session.finds(rows("TRUE"))) {
              throw new InvalidArgumentException(
                  "The engine %s may not keep the rows of %s. Create another table with it."
                      .formatted(engine, table.display()));
            }
          });
    }
  }

  /** Runs the statement if the checks pass, and lets nobody write in between. */
  void thenExecute(Database.Session session, String alter) throws SQLException {
    if (checks.isEmpty()) {
      session.execute(alter);
      return;
    }
    // A failure closes the connection, which gives up the lock and the temporary tables.
    session.execute("LOCK TABLES " + SqlText.relation(table) + " WRITE");
    for (Database.Work check : checks) {
      check.run(session);
    }
    session.execute(alter);
    session.execute("UNLOCK TABLES");
  }

  /** CAST has few of the types, so the values go there and back in a temporary table. */
  private void requireLossless(Database.Session session, ColumnSql before, ColumnSql after)
      throws SQLException {
    String column = SqlText.name(before.name());
    if (!session.finds(rows(column + " IS NOT NULL"))) {
      return;
    }
    SqlTables.requireSameZoning(
        table, before.name(), before.describe().type(), after.describe().type());
    String collation =
        session
            .query(
                "SELECT table_collation FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                List.of(table.parent().last(), table.last()),
                row -> row.getString(1))
            .get(0);
    String trial = SqlText.relation(table.parent().child("trial_" + UUID.randomUUID()));
    session.execute(
        "CREATE TEMPORARY TABLE %s (id SERIAL PRIMARY KEY, was %s NULL, becomes %s NULL, back %2$s NULL) COLLATE %s"
            .formatted(trial, before.type(), after.type(), SqlText.name(collation)));
    boolean changed;
    try {
      session.execute(
          "INSERT INTO %s (was, becomes) SELECT %2$s, %2$s FROM %3$s WHERE %2$s IS NOT NULL"
              .formatted(trial, column, SqlText.relation(table)));
      session.execute("UPDATE " + trial + " SET back = becomes");
      // Equality passes over case and trailing spaces, and a FLOAT's text has only six digits.
      changed =
          session.finds(
              "SELECT 1 FROM %s WHERE NOT (was <=> back AND CAST(was AS BINARY) <=> CAST(back AS BINARY))"
                  .formatted(trial));
    } catch (SQLException e) {
      if (!String.valueOf(e.getSQLState()).matches(NO_FIT) && e.getErrorCode() != WRONG_VALUE) {
        throw e;
      }
      changed = true;
    }
    if (changed) {
      throw SqlTables.wouldChangeValues(table, before.name(), "as " + after.type());
    }
    session.execute("DROP TEMPORARY TABLE " + trial);
  }

  private String rows(String condition) {
    return "SELECT 1 FROM " + SqlText.relation(table) + " WHERE " + condition;
  }
}
