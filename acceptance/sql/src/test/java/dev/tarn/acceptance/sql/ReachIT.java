package dev.tarn.acceptance.sql;

import static dev.tarn.acceptance.sql.Lake.HIDDEN;
import static dev.tarn.acceptance.sql.Lake.SCHEMA;
import static dev.tarn.acceptance.sql.Lake.ref;
import static dev.tarn.acceptance.sql.Lake.rows;
import static dev.tarn.acceptance.sql.Lake.user;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.Tarn;
import dev.tarn.api.access.Grant;
import dev.tarn.api.access.Privilege;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A query on the server reaches no file and no table that its caller may not read. */
class ReachIT {
  private static final List<Column> COLUMNS =
      List.of(Column.of("id", Type.INT), Column.of("word", Type.STRING));
  private static final String OUTSIDE = "outside its own folder";

  @TempDir static Path folder;
  private static Lake lake;
  private static Tarn ana;
  private static Path secretFile;

  @BeforeAll
  static void start() throws IOException {
    lake = new Lake(folder, "--set sql-workers=1");
    ana = lake.addUser("ana", Privilege.CREATE_TABLE, Privilege.CREATE_VIEW, Privilege.SELECT_VIEW);
    secretFile = dataFile(lake.table("secret", "delta"));
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aGrantOpensATableAndItsRevocationBindsTheNextQuery(String format) {
    String name = "granted_" + format;
    lake.table(name, format);
    Grant select = Grant.allow(ref(ObjectKind.TABLE, name), user("ana"), Privilege.SELECT_TABLE);
    String query = "SELECT word FROM " + name + " WHERE id = 2";
    assertForbidden(ana, query, "SELECT_TABLE");

    lake.admin.access().change(List.of(), List.of(select));
    assertThat(rows(ana, query)).containsExactly(Row.of(HIDDEN));

    lake.admin.access().change(List.of(select), List.of());
    assertForbidden(ana, query, "SELECT_TABLE");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM SECRET",
        "DESCRIBE secret",
        "SUMMARIZE secret",
        "EXPLAIN ANALYZE FROM secret",
        "FROM secret AT (VERSION => 1)",
        "SELECT (SELECT max(word) FROM main.default.secret)",
        "WITH secret AS (FROM secret) FROM secret",
        "WITH RECURSIVE secret AS (FROM secret UNION ALL FROM secret) FROM secret",
        "PIVOT secret ON id IN (1, 2) USING max(word)",
        "FROM query('FROM secret')",
        "FROM query_table('secret')",
        "CREATE VIEW copy AS FROM secret"
      })
  void noWayOfNamingATableGetsPastItsGrants(String statement) {
    assertThatThrownBy(() -> rows(ana, statement))
        .isInstanceOf(TarnException.class)
        .hasMessageNotContainingAny(HIDDEN, "unexpectedly");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FROM '$FILE'",
        "FROM \"$FILE\"",
        "FROM read_parquet('$FILE')",
        "FROM parquet_metadata('$FILE')",
        "FROM read_blob('$FILE')",
        "FROM glob('$FOLDER/*')",
        "SELECT (FROM read_text('$FOLDER/pid') SELECT content)",
        "FROM range(1), LATERAL (FROM read_parquet('$FILE'))",
        "DESCRIBE FROM read_parquet('$FILE')",
        "SUMMARIZE '$FILE'",
        "EXPLAIN ANALYZE FROM read_parquet('$FILE')",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO '$FOLDER/made'",
        "FROM read_json('$SERVER/api/health')",
        "COPY (SELECT 1) TO '$FOLDER/made'",
        "SELECT 1; COPY (SELECT 1) TO '$FOLDER/made'",
        "ATTACH '$FOLDER/made'",
        "EXPORT DATABASE '$FOLDER/made'",
        "LOAD '$FOLDER/made'",
        "CREATE SECRET (TYPE http, BEARER_TOKEN 'x')",
        "CREATE MACRO m() AS 1",
        "SET threads = 1",
        "PRAGMA version",
        "CALL duckdb_settings()",
        "FROM duckdb_secrets()",
        "FROM duckdb_extensions()",
        "FROM duckdb_views",
        "FROM information_schema.tables",
        "SHOW ALL TABLES",
        "SELECT current_setting('temp_directory')",
        "SELECT 'temp_directory'.current_setting()",
        "SELECT getenv('HOME')"
      })
  void notEvenAnAdministratorReachesAnythingButTables(String template) {
    String statement =
        template
            .replace("$FILE", secretFile.toString())
            .replace("$FOLDER", folder.toString())
            .replace("$SERVER", lake.server.url());

    assertThatThrownBy(() -> rows(lake.admin, statement))
        .isInstanceOf(TarnException.class)
        .hasMessageNotContainingAny(HIDDEN, "unexpectedly");
    assertThat(folder.resolve("made")).doesNotExist();
  }

  @Test
  void aUserCannotMakeATableOfAnotherFolder() {
    TableDefinition over =
        TableDefinition.newBuilder("parquet")
            .column("word", Type.STRING)
            .location(Path.of(folder.toString(), "private").toUri().toString())
            .build();

    assertThatThrownBy(() -> ana.tables().create(SCHEMA.child("over"), over))
        .isInstanceOf(ForbiddenException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon", "parquet", "csv"})
  void aLinkOutOfATablesFolderIsFollowedOnlyForAnAdministrator(String format) throws IOException {
    String name = "linked_" + format;
    Path file = dataFile(own(name, format));
    assertThat(rows(ana, "SELECT word FROM " + name)).containsExactly(Row.of(HIDDEN));
    rows(lake.admin, "CREATE VIEW over_%1$s AS FROM %1$s".formatted(name));

    Files.createSymbolicLink(file, Files.move(file, folder.resolve(name)));

    assertForbidden(ana, "FROM " + name, OUTSIDE);
    assertForbidden(ana, "FROM over_" + name, "cannot run");
    assertThat(rows(lake.admin, "SELECT word FROM " + name)).containsExactly(Row.of(HIDDEN));
  }

  @Test
  void aFolderThatBecameALinkIsNotFollowed() throws IOException {
    Path own = folderOf(own("replaced", "parquet"));
    Files.move(own, folder.resolve("aside"));
    Files.createSymbolicLink(own, secretFile.getParent());

    assertForbidden(ana, "FROM replaced", OUTSIDE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeltaLogCannotNameAnotherTablesFile(boolean absolute) throws IOException {
    TableInfo table = own("logged_" + absolute, "delta");
    Path commit = folderOf(table).resolve("_delta_log/00000000000000000001.json");
    Object other = absolute ? secretFile.toUri() : folderOf(table).relativize(secretFile);
    Files.writeString(
        commit,
        Files.readString(commit)
            .replace(dataFile(table).getFileName().toString(), other.toString()));

    assertForbidden(ana, "FROM " + table.name().last(), OUTSIDE);
  }

  /** This takes no access to the server's disk. */
  @Test
  void anIcebergSnapshotCannotNameAnotherTablesManifests() throws IOException {
    Path list = file(lake.table("secret_iceberg", "iceberg"), "snap-.*\\.avro");
    TableInfo table =
        ana.tables().create(SCHEMA.child("borrower"), TableDefinition.of("iceberg", COLUMNS));
    ana.commits()
        .commit(
            table.name(),
            """
            {"requirements": [], "updates": [
              {"action": "add-snapshot", "snapshot": {"snapshot-id": 7, "sequence-number": 1, "timestamp-ms": %s,
                "manifest-list": "%s", "summary": {"operation": "append"}, "schema-id": 0}},
              {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": 7}]}
            """
                .formatted(System.currentTimeMillis(), list.toUri()));

    assertForbidden(ana, "FROM borrower", OUTSIDE);
    assertForbidden(ana, "SELECT count(*) FROM borrower", OUTSIDE);
  }

  @Test
  void aQueryLeavesNothingForTheNextOnItsWorker() throws IOException {
    assertThat(rows(lake.admin, "FROM secret")).hasSize(2);
    rows(lake.admin, "USE main.default");
    List<ProcessHandle> worker = lake.workers();

    assertForbidden(ana, "FROM secret", "SELECT_TABLE");
    assertThatThrownBy(() -> rows(ana, "FROM \"tarn#n0\".secret"))
        .hasMessageContaining("There is no schema");

    assertThat(lake.workers()).hasSize(1).isEqualTo(worker);
    Lake.await(() -> lake.metric("workers_busy") == 0);
    try (Stream<Path> left = Files.walk(lake.shell.data().resolve("workers"))) {
      assertThat(left.filter(Files::isRegularFile))
          .allMatch(file -> file.toString().endsWith(".so"));
    }
  }

  private static void assertForbidden(Tarn caller, String statement, String why) {
    assertThatThrownBy(() -> rows(caller, statement))
        .isInstanceOf(ForbiddenException.class)
        .hasMessageContaining(why)
        .hasMessageNotContaining(HIDDEN);
  }

  /** A table of Ana's, with one row in one file. */
  private static TableInfo own(String name, String format) throws IOException {
    TableInfo table = ana.tables().create(SCHEMA.child(name), TableDefinition.of(format, COLUMNS));
    List<Row> rows = List.of(Row.of(2, HIDDEN));
    Path own = Files.createDirectories(folderOf(table));
    switch (format) {
      case "csv" -> Files.writeString(own.resolve("part.csv"), "id,word\n2," + HIDDEN + "\n");
      case "parquet" ->
          ParquetFiles.load().write(own.resolve("part.parquet"), COLUMNS, rows.iterator());
      default -> ana.rows(table).append(rows.iterator());
    }
    return table;
  }

  private static Path folderOf(TableInfo table) {
    return Path.of(URI.create(table.location()));
  }

  private static Path dataFile(TableInfo table) throws IOException {
    return file(table, ".*\\.(parquet|csv)");
  }

  private static Path file(TableInfo table, String name) throws IOException {
    try (Stream<Path> files = Files.walk(folderOf(table))) {
      return files
          .filter(file -> file.getFileName().toString().matches(name))
          .findAny()
          .orElseThrow();
    }
  }
}
