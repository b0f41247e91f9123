package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Changed;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.rows.Transfers;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.TableFile;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements and loads that change a table's rows. */
class ChangesTest {
  private static final Name SCHEMA = Name.of("default", "main", "default");

  @TempDir static Path folder;
  private static Tarn tarn;
  private static int tables;

  /** It stands for {@code $t} in a statement. */
  private final String table = "t" + tables++;

  @BeforeAll
  static void open() {
    tarn = Tarn.open(folder.resolve("data"));
  }

  @AfterAll
  static void close() {
    tarn.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PARTITIONED BY (day)",
        "PARTITIONED BY (day) WITH (format = 'iceberg')",
        "PARTITIONED BY (day) WITH (format = 'paimon')",
        "WITH (format = 'paimon', primary_key = 'id', bucket = 1)"
      })
  void eachChangeIsOneCommitThatLeavesOtherFilesAlone(String options) throws IOException {
    assertThat(
            change(
                "CREATE TABLE $t "
                    + options
                    + " AS SELECT i AS id, i // 2 AS day, 'n' || i AS name FROM range(6) r(i)"))
        .isEqualTo("6 0 0");
    int versions = tarn.rows(info()).history().size();
    List<Location> before = files();

    assertThat(change("UPDATE $t SET name = upper(name) WHERE name IS NOT DISTINCT FROM 'n0'"))
        .isEqualTo("0 1 0");
    assertThat(before).filteredOn(file -> !files().contains(file)).hasSizeLessThan(2);
    assertThat(change("DELETE FROM $t x USING (VALUES (2), (2)) v(id) WHERE x.id = v.id"))
        .isEqualTo("0 0 1");
    assertThat(
            change(
                """
                MERGE INTO $t t USING (VALUES (1, 'a'), (3, 'b'), (4, 'c'), (9, 'd')) s(id, name) ON t.id = s.id
                WHEN MATCHED AND s.name = 'a' THEN DO NOTHING
                WHEN MATCHED AND CASE WHEN t.day = 1 THEN true END THEN UPDATE SET day = 7, name = s.name
                WHEN MATCHED THEN DELETE
                WHEN NOT MATCHED THEN INSERT (id, day, name) VALUES (id, 7, name)
                WHEN NOT MATCHED BY SOURCE AND id = 5 THEN UPDATE SET name = name || '!'"""))
        .isEqualTo("1 2 1");
    assertThat(change("DELETE FROM $t WHERE id > 100")).isEqualTo("0 0 0");
    assertThat(rows("id, day, name")).isEqualTo("0 0 N0, 1 0 n1, 3 7 b, 5 2 n5!, 9 7 d");

    Changed merged =
        transfers()
            .merge(
                info(), List.of("id"), csv("day,id,x\n0,1,8\n3,6,9\n"), Map.of("evolve", "true"));
    assertThat(List.of(merged.inserted(), merged.updated())).containsExactly(1L, 1L);
    Changed replaced = transfers().replace(info(), "day = 7", csv("id,day\n3,7\n"), Map.of());
    assertThat(List.of(replaced.inserted(), replaced.deleted())).containsExactly(1L, 2L);
    assertThat(rows("*"))
        .isEqualTo("0 0 N0 null, 1 0 n1 8, 3 7 null null, 5 2 n5! null, 6 3 null 9");

    assertThat(change("TRUNCATE $t")).isEqualTo("0 0 5");
    assertThat(tarn.rows(info()).read(Selection.ALL)).isExhausted();
    assertThat(tarn.rows(info()).history())
        .filteredOn(version -> !version.operation().equals("COMPACT"))
        .hasSize(versions + 6);
  }

  @Test
  void anInsertFillsWhatItLeavesOut() {
    Column note =
        Column.of("note", Type.STRING)
            .withDefaultValue(new Expression.Literal(Type.STRING, "it's new"));
    tarn.tables()
        .create(
            SCHEMA.child(table),
            TableDefinition.of(
                "paimon",
                List.of(
                    Column.of("id", Type.INT).notNull(),
                    Column.of("n", Type.decimal(5, 2)),
                    note)));

    change("INSERT INTO $t VALUES (1, 1.5, DEFAULT), ('2', '2.25', NULL), (3, DEFAULT, 3)");
    change("WITH update AS (SELECT 4 AS ID) INSERT INTO main.default.$t BY NAME FROM update");
    change("INSERT INTO $t (n, id) SELECT 0, max(id) + 1 FROM $t");
    change(
        "UPDATE $t SET (n, note) = (s.n, DEFAULT) FROM (SELECT 2 AS id, 9 AS n) s WHERE s.id = main.default.$t.id");

    assertThat(rows("*"))
        .isEqualTo("1 1.50 it's new, 2 9.00 it's new, 3 null 3, 4 null it's new, 5 0.00 it's new");
    refused("INSERT INTO $t DEFAULT VALUES", "The column id of main.default.$t must not be null.");
  }

  @Test
  void aChangeThatCannotBeRightSaysWhyAndChangesNothing() {
    change(
        "CREATE TABLE $t WITH (format = 'paimon', primary_key = 'id') AS FROM (VALUES (1, 10), (2, 20)) v(id, n)");
    String merge =
        "MERGE INTO $t USING (VALUES (1, 5), (1, 6)) s(id, n) USING (id) WHEN MATCHED THEN ";

    refused(merge + "UPDATE", "More than one row of the source matches the same row");
    refused(merge + "ERROR 'n is ' || s.n", "ERROR clause of the MERGE into main.default.$t: n is");
    refused(
        "MERGE INTO $t USING (SELECT 1 AS n, 2 AS id) USING (id) WHEN MATCHED THEN UPDATE SET *",
        "BY NAME");
    refused("UPDATE $t SET id = 2 WHERE id = 1", "would have the primary key id = 2");
    refused("INSERT INTO $t VALUES (3, 1), (3, 2)", "would have the primary key id = 3");
    refused("UPDATE $t SET n = n / 3", "does not fit the column n");
    refused(
        "UPDATE $t\nSET idd = 1",
        "Line 2, column 5: main.default.$t has no column 'idd'. Did you mean");
    refused("DELETE FROM $t\nWHERE nn = 1", "Line 2, column 7: There is no column 'nn'.");
    refused("INSERT INTO $t VALUES (1)", "The number of values, 1, is not that of the columns, 2.");
    refused("DELETE FROM $t RETURNING *", "Tarn has no RETURNING.");
    refused("INSERT INTO $t VALUES (1, 1) ON CONFLICT DO NOTHING", "write MERGE INTO");
    refused("INSERT INTO $t FROM 'rows.csv'", "can read only the catalog's tables");
    refused("UPDATE $t SET n = length(current_setting('threads'))", "cannot call current_setting");
    refused("CREATE TABLE $t AS SELECT 1", "already exists");
    assertThatThrownBy(
            () -> transfers().merge(info(), List.of("id"), csv("id,n\n1,1\n1,2\n"), Map.of()))
        .hasMessageContaining("has the key id = 1");
    assertThatThrownBy(() -> transfers().merge(info(), List.of("n"), csv("id,n\n1,\n"), Map.of()))
        .hasMessageContaining("The key n has no value in 1 of the rows");
    assertThatThrownBy(
            () -> transfers().replace(info(), "n = 10", csv("id,n\n1,10\n3,\n"), Map.of()))
        .hasMessageContaining("is not true for 1 of the rows")
        .hasMessageContaining("id = 3, n = NULL");

    assertThat(change("CREATE TABLE IF NOT EXISTS $t AS SELECT 1")).isEqualTo("0 0 0");
    assertThat(change("UPDATE $t SET id = 3 - id")).isEqualTo("0 2 0");
    assertThat(rows("*")).isEqualTo("1 20, 2 10");
  }

  @Test
  void theNumberOfARowIsNeverAmongItsValues() {
    change("CREATE TABLE $t AS SELECT 1 AS id, 'a' AS \"tarn row\" UNION ALL SELECT NULL, NULL");

    for (String statement :
        List.of(
            "UPDATE $t t SET id = length(t::VARCHAR)",
            "DELETE FROM $t t WHERE t NOT IN (SELECT u FROM $t u)",
            "UPDATE $t SET id = length(concat(*COLUMNS(*)))",
            "MERGE INTO $t t USING $t u USING (id) WHEN MATCHED AND t IS DISTINCT FROM u THEN DELETE")) {
      refused(statement, "cannot take a row of main.default.$t as a whole");
    }
    refused("DELETE FROM $t WHERE COLUMNS(*) IS NULL", "Name each column.");
    change("UPDATE $t SET \"tarn row\" = (SELECT max(\"tarn row\" || hash(u) % 1) FROM $t u)");
    assertThat(rows("*")).isEqualTo("1 a0, null a0");
  }

  @Test
  void aListedNumberIsNotRoundedToTheTypeOfItsNeighbours() {
    change("CREATE TABLE $t AS SELECT 0::BIGINT AS id, '' AS word WITH NO DATA");

    change("INSERT INTO $t VALUES (9007199254740993, 1), (1e3, -2.5), (4 / 2, 0.25)");

    assertThat(rows("*")).isEqualTo("2 0.25, 1000 -2.5, 9007199254740993 1");
  }

  @Test
  void noRowVanishesBehindTheSequenceFieldOfADeletedOne() {
    change(
        "CREATE TABLE $t WITH (format = 'paimon', primary_key = 'id', 'sequence.field' = 'n') AS FROM (VALUES (1, 1), (2, 9)) v(id, n)");
    change("DELETE FROM $t WHERE id = 2");

    refused("UPDATE $t SET id = 2", "behind that of a deleted row");
    refused(
        "MERGE INTO $t USING (SELECT 2 AS id, 8 AS n) USING (id) WHEN NOT MATCHED THEN INSERT",
        "behind that of a deleted row");
    change("UPDATE $t SET id = 2, n = 9");
    assertThat(rows("*")).isEqualTo("2 9");
  }

  @Test
  void thePaddingOfACharTellsNoValuesApart() throws IOException {
    tarn.tables()
        .create(
            SCHEMA.child(table),
            TableDefinition.newBuilder("paimon")
                .column("code", new Type.Sized(Type.Kind.CHAR, 3))
                .column("n", Type.INT)
                .primaryKey("code")
                .build());
    change("INSERT INTO $t VALUES ('a', 1), ('b ', 2), ('c', 3)");

    assertThat(change("DELETE FROM $t WHERE code NOT IN ('a', 'b')")).isEqualTo("0 0 1");
    assertThat(
            change(
                "MERGE INTO $t USING (SELECT 'a' AS code, 4 AS n) USING (code) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT"))
        .isEqualTo("0 1 0");
    refused("UPDATE $t SET code = 'b ' WHERE n = 4", "would have the primary key code = b,");
    assertThat(transfers().merge(info(), List.of("code"), csv("code,n\nb,5\n"), Map.of()).updated())
        .isOne();
    assertThat(transfers().replace(info(), "code = 'a'", csv("code,n\na,6\n"), Map.of()).deleted())
        .isOne();
    assertThat(tarn.rows(info()).read(Selection.ALL))
        .toIterable()
        .containsExactlyInAnyOrder(Row.of("a  ", 6), Row.of("b  ", 5));
  }

  @Test
  void theSourceOfAMergeKeepsTypesThatNoTableHas() {
    change("CREATE TABLE $t AS SELECT 1 AS id, 0::DOUBLE AS half");

    change(
        """
        MERGE INTO $t USING (SELECT 1 AS id, sum(5) AS total, INTERVAL 10 DAY AS span) s USING (id)
        WHEN MATCHED AND s.span > '2 days' THEN UPDATE SET half = s.total // 2""");

    assertThat(rows("*")).isEqualTo("1 2.0");
  }

  @Test
  void aCopyKeepsItsTypesAndAFailedOneLeavesNoTable() {
    tarn.tables()
        .create(
            SCHEMA.child("original"),
            TableDefinition.of(
                "paimon", ColumnParser.parse("a VARCHAR(5), b TIMESTAMP_NTZ(3), c CHAR(2)")));
    refused(
        "CREATE TABLE $t AS SELECT ('x' || i)::INT AS n FROM range(3) r(i)", "Could not convert");

    change(
        "CREATE TABLE $t WITH (format = 'paimon', a.b = 'c') AS SELECT a AS x, b, c || c AS c FROM original");

    assertThat(info().columns()).hasToString("[x VARCHAR(5), b TIMESTAMP_NTZ(3), c STRING]");
    assertThat(info().properties()).containsEntry("a.b", "c");
  }

  @Test
  void aChangeOpensNoFileOutsideItsKeysOrItsCondition() throws IOException {
    change("CREATE TABLE $t AS SELECT 1::BIGINT AS id, 0 AS n");
    Files.delete(files().get(0).toPath());
    change("INSERT INTO $t VALUES (5, 0)");

    assertThat(change("UPDATE $t SET n = 2 WHERE id > 1")).isEqualTo("0 1 0");
    assertThat(transfers().merge(info(), List.of("id"), csv("id,n\n5,1\n"), Map.of()).updated())
        .isOne();
    assertThat(
            change(
                "MERGE INTO $t t USING (SELECT 5 AS k) s ON s.k = t.id WHEN MATCHED THEN DELETE"))
        .isEqualTo("0 0 1");
  }

  /** How many rows it has inserted, updated and deleted. */
  @Test
  void anAggregateIsNoValueForARow() {
    change("CREATE TABLE $t AS SELECT 1 AS id");

    refused("UPDATE $t SET id = sum(id)", "one row at a time");
    refused(
        "MERGE INTO $t USING (SELECT 1 AS id) s USING (id) WHEN NOT MATCHED THEN INSERT VALUES (count(*))",
        "aggregate");
    assertThat(rows("id")).isEqualTo("1");
  }

  private String change(String statement) {
    try (RowReader result = tarn.sql(statement.replace("$t", table), SCHEMA)) {
      Row row = result.next();
      return row.get(0) + " " + row.get(1) + " " + row.get(2);
    }
  }

  private void refused(String statement, String message) {
    assertThatThrownBy(() -> change(statement), "%s", statement)
        .hasMessageContaining(message.replace("$t", table));
  }

  private String rows(String columns) {
    List<String> rows = new ArrayList<>();
    try (RowReader result =
        tarn.sql("SELECT %s FROM %s ORDER BY 1".formatted(columns, table), SCHEMA)) {
      result.forEachRemaining(
          row ->
              rows.add(
                  IntStream.range(0, row.size())
                      .mapToObj(i -> String.valueOf(row.get(i)))
                      .collect(Collectors.joining(" "))));
    }
    return String.join(", ", rows);
  }

  private List<Location> files() {
    return Tables.open(tarn, info()).scan(Selection.ALL).splits().stream()
        .flatMap(split -> split.files().stream())
        .map(TableFile::location)
        .toList();
  }

  private TableInfo info() {
    return tarn.tables().load(SCHEMA.child(table));
  }

  private static Transfers transfers() {
    return tarn.transfers(remark -> {});
  }

  private Path csv(String text) throws IOException {
    return Files.writeString(folder.resolve(table + ".csv"), text);
  }
}
