package dev.tarn.acceptance.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.tarn.acceptance.SharedServer;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.engine.EngineSql;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random statements leave the rows that they leave in a table of DuckDB's own. Between them come
 * restores, a renamed column, and rows that another engine marks as deleted.
 */
class RandomChangesIT {
  @RegisterExtension static final SharedServer server = new SharedServer();
  private static final int STEPS = Integer.getInteger("steps", 30);
  private static final String ROWS = "SELECT t::VARCHAR FROM $t t ORDER BY 1";

  @TempDir Path scratch;
  private final List<Long> versions = new ArrayList<>();
  private Tarn tarn;
  private Connection duckDb;
  private TestTable table;
  private String renamed = "n";

  @BeforeEach
  void connect() throws SQLException {
    tarn = Tarn.connect(server.url());
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    model("SET autoinstall_known_extensions = false; SET threads = 1; SET TimeZone = 'UTC'");
  }

  @AfterEach
  void close() throws SQLException {
    duckDb.close();
    tarn.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  void aTableHasTheRowsOfDuckDbsOwn(TableKind kind) throws IOException, SQLException {
    Random random = new Random(Long.getLong("seed", 1) + kind.name().hashCode());
    TableBuilder definition = kind.define(RandomChanges.COLUMNS, "part");
    kind.deletingRows().forEach(definition::option);
    if (kind == TableKind.DELTA) {
      definition.option("delta.columnMapping.mode", "name");
    }
    table = kind.create(server.server(), tarn, definition);
    model("CREATE TABLE $t (%s)".formatted(RandomChanges.IN_DUCKDB));
    RandomChanges changes = new RandomChanges(random);

    change(changes.insert());
    change(changes.insert());
    for (int step = 1; step <= STEPS; step++) {
      if (step == STEPS / 2) {
        table.alter(new ColumnChange.RenameColumn(List.of("n"), "tarn row"));
        model("ALTER TABLE $t RENAME n TO \"tarn row\"");
        renamed = "\"tarn row\"";
      } else if (step % 13 == 0) {
        restore(versions.get(random.nextInt(versions.size())));
      } else if (step % 7 == 0 && kind != TableKind.KEYED_PAIMON) {
        deleteAsAnotherEngine();
      }
      change(changes.next().replace("$n", renamed));
    }
  }

  private void change(String statement) throws SQLException {
    long before = model(ROWS).size();
    model("BEGIN");
    long count = Long.parseLong(model(statement).get(0));
    if (table.kind == TableKind.KEYED_PAIMON
        && !model("SELECT id, part FROM $t GROUP BY ALL HAVING count(*) > 1").isEmpty()) {
      model("ROLLBACK");
      assertThatThrownBy(() -> table.sql(statement), "%s", statement)
          .hasMessageContaining("primary key");
      return;
    }
    model("COMMIT");

    Changed changed = assertDoesNotThrow(() -> table.sql(statement), statement);

    List<String> rows = rows();
    assertThat(rows).as(statement).isEqualTo(model(ROWS));
    assertThat(changed.inserted() + changed.updated() + changed.deleted())
        .as(statement)
        .isEqualTo(count);
    assertThat(changed.inserted() - changed.deleted())
        .as(statement)
        .isEqualTo(rows.size() - before);
    if (count > 0) {
      requireInHistory(statement, changed);
      model("CREATE TABLE \"%s\" AS FROM $t".formatted(changed.version()));
      versions.add(changed.version());
    }
  }

  private void requireInHistory(String statement, Changed changed) {
    Version made =
        table.stored().history().stream()
            .filter(version -> !version.operation().equals("COMPACT"))
            .findFirst()
            .orElseThrow();
    assertThat(made.rowsAdded()).as(statement).isEqualTo(changed.inserted() + changed.updated());
    // Nobody has counted the rows that an INSERT replaces by their keys.
    if (table.kind != TableKind.KEYED_PAIMON || !statement.startsWith("INSERT")) {
      assertThat(made.rowsRemoved()).as(statement).isEqualTo(changed.deleted() + changed.updated());
    }
  }

  private void restore(long version) throws SQLException {
    table.stored().restore(AsOf.version(version));

    model("TRUNCATE $t; INSERT INTO $t FROM \"%s\"".formatted(version));
    assertThat(rows()).as("version %s", version).isEqualTo(model(ROWS));
  }

  private void deleteAsAnotherEngine() throws IOException, SQLException {
    List<TableFile> whole =
        table.latest().files(Filter.ALL).stream().filter(file -> file.deletes() == null).toList();
    if (whole.isEmpty()) {
      return;
    }
    table.library().deleteRow(whole.get(0), 0, Files.createTempDirectory(scratch, "deleting"));

    List<String> gone = new ArrayList<>(model(ROWS));
    rows().forEach(gone::remove);
    assertThat(gone).hasSize(1);
    model(
        "DELETE FROM $t WHERE rowid = (SELECT min(rowid) FROM $t t WHERE t::VARCHAR = '%s')"
            .formatted(gone.get(0).replace("'", "''")));
  }

  private List<String> rows() {
    return TestTable.drain(
            new EngineSql()
                .run(tarn, ROWS.replace("$t", table.name.last()), Lake.SCHEMA, remark -> {}))
        .stream()
        .map(row -> (String) row.get(0))
        .toList();
  }

  /** The first column of DuckDB's answer, or the number of rows that it has changed. */
  private List<String> model(String sql) throws SQLException {
    try (Statement statement = duckDb.createStatement()) {
      if (!statement.execute(sql.replace("$t", "model"))) {
        return List.of(Integer.toString(statement.getUpdateCount()));
      }
      List<String> values = new ArrayList<>();
      try (ResultSet rows = statement.getResultSet()) {
        while (rows.next()) {
          values.add(rows.getString(1));
        }
      }
      return values;
    }
  }
}
