package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.SharedServer;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import dev.tarn.engine.sql.Scope;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A statement that another writer overtakes ends as if it had begun after that one. */
class RacesIT {
  @RegisterExtension static final SharedServer server = new SharedServer();

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"ICEBERG_V3", "CATALOG_MANAGED_DELTA"})
  void aStatementSeesWhatCameFirst(TableKind kind) {
    try (Tarn tarn = Tarn.connect(server.url())) {
      TableBuilder definition = kind.define(List.of(ID, PART, N), "part");
      if (kind == TableKind.DELTA) {
        definition.option("delta.columnMapping.mode", "name");
      }
      TestTable table = kind.create(server.server(), tarn, definition);
      long first = table.append(Row.of(1, "a", 1), Row.of(2, "b", 1));

      // Write skew: each changes a file that the other only reads.
      String skew =
          "UPDATE $t SET n = 0 WHERE part = '%s' AND (SELECT n FROM $t WHERE part = '%s') = 1";
      race(tarn, table, skew.formatted("a", "b"), () -> table.sql(skew.formatted("b", "a")));
      assertThat(table.read()).containsExactlyInAnyOrder(Row.of(1, "a", 1), Row.of(2, "b", 0));

      race(
          tarn,
          table,
          "MERGE INTO $t t USING (VALUES (2), (3)) s(id) ON t.id = s.id WHEN MATCHED AND s.id = 3 THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT VALUES (3, 'c', 0)",
          () -> table.append(Row.of(3, "c", 30)));
      race(
          tarn,
          table,
          "INSERT INTO $t SELECT max(id) + 1, 'd', 0 FROM $t",
          () -> table.append(Row.of(4, "e", 0)));
      assertThat(table.read()).hasSize(5).contains(Row.of(3, "c", 31), Row.of(5, "d", 0));

      race(
          tarn,
          table,
          "UPDATE $t SET n = n + 10 WHERE id > 1",
          () -> table.stored().restore(AsOf.version(first)));
      race(
          tarn,
          table,
          "DELETE FROM $t WHERE id = 1",
          () -> table.alter(new ColumnChange.RenameColumn(List.of("n"), "m")));
      assertThat(table.read()).containsExactly(Row.of(2, "b", 11));
    }
  }

  /** A statement first tells of its progress when it has chosen the version that it reads. */
  private static void race(Tarn tarn, TestTable table, String statement, Runnable rival) {
    AtomicBoolean overtaken = new AtomicBoolean();
    Observer observer =
        new Observer() {
          @Override
          public void remark(String remark) {}

          @Override
          public Progress begin(String activity) {
            return (rows, share) -> {
              if (!overtaken.getAndSet(true)) {
                rival.run();
              }
            };
          }
        };
    new SqlSession(
            Scope.confined(tarn, Lake.SCHEMA, Scope.ViewOwners.NONE), Limits.forQueries(), observer)
        .run(statement.replace("$t", table.name.last()))
        .close();
    assertThat(overtaken).isTrue();
  }
}
