package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.sql.Completions;
import dev.tarn.engine.sql.Scope;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each format has a table of its name, with one file for each of three days. */
class QueriesTest {
  private static final Name SCHEMA = Name.of("default", "main", "default");

  @TempDir static Path folder;
  private static Tarn tarn;
  private static SqlSession session;
  private static int views;

  @BeforeAll
  static void createTables() {
    tarn = Tarn.open(folder.resolve("data"));
    session =
        new SqlSession(Scope.withFiles(tarn, SCHEMA, folder), Limits.forQueries(), remark -> {});
    for (String format : List.of("delta", "iceberg", "paimon")) {
      TableInfo table =
          tarn.tables()
              .create(
                  SCHEMA.child(format),
                  TableDefinition.of(
                          format,
                          ColumnParser.parse(
                              "id LONG, day DATE, name STRING, price DECIMAL(9,2), s STRUCT<id LONG>"))
                      .withLayout(Layout.partitionedBy(List.of("day"))));
      tarn.rows(table)
          .append(
              IntStream.rangeClosed(1, 3)
                  .mapToObj(
                      i ->
                          Row.of(
                              (long) i,
                              LocalDate.of(2030, 1, i),
                              i == 3 ? null : "n" + i,
                              BigDecimal.valueOf(i * 150L, 2),
                              Row.of(4L - i)))
                  .iterator());
    }
  }

  @AfterAll
  static void close() {
    tarn.close();
  }

  @Test
  void oneQueryJoinsTheFormatsAndAConditionPrunesThemAll() {
    String query =
        "SELECT d.id, i.name, p.price FROM main.default.delta d JOIN default.iceberg i USING (day) JOIN PAIMON p USING (day) WHERE day = DATE '2030-01-01' + 1";

    assertThat(rows(query)).containsExactly(Row.of(2L, "n2", new BigDecimal("3.00")));
    assertThat(reads(query))
        .hasSize(3)
        .allMatch(line -> line.contains("read 1 of 3 files, and 2 of 5 columns"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT id FROM delta WHERE id IN (1, 3, 9)                                  | 2 | 4
          SELECT id FROM iceberg WHERE name IS NULL OR name LIKE 'x%' OR name = 'n1'  | 3 | 4
          SELECT id FROM paimon WHERE price BETWEEN 2 AND 3                           | 1 | 2
          SELECT id FROM `paimon` /* a /* nested; */ comment's end */ WHERE id = 3    | 1 | 3
          SELECT id FROM delta, LATERAL (SELECT max(i) FROM range(9) r(i) WHERE i < id) WHERE id = 2 | 1 | 2
          SELECT id FROM delta WHERE s.id = 1                                         | 3 | 3
          SELECT id FROM iceberg WHERE name COLLATE nocase = 'N2'                     | 3 | 2
          SELECT id FROM delta WHERE id = 1 AND price < (SELECT avg(price) FROM delta)| 3 | 1
          SELECT 1 FROM (FROM delta LIMIT 1)                                          | 1 | 1
          SELECT id FROM (FROM iceberg WHERE id + 0 = 2 * id - 3 LIMIT 1)             | 3 | 3
          SELECT count(*) FROM delta WHERE day < current_date - 100000                | 0 | 0
          """)
  void filesArePassedOverOnlyWhereNoRowOfTheirsCounts(String query, int files, long sum) {
    assertThat(rows("SELECT sum(#1)::LONG FROM (" + query + ")")).containsExactly(Row.of(sum));
    assertThat(reads(query))
        .singleElement()
        .asString()
        .contains("read %s of 3 files".formatted(files));
  }

  @Test
  void aConstantAtTheEndOfItsTypeRulesOutNoRow() {
    rows(
        "CREATE TABLE ends PARTITIONED BY (hour(ts), truncate(10, n), truncate(10, l)) WITH (format = 'iceberg') AS SELECT now() ts, 5 n, 5::LONG l, TIME '10:00:00' t");

    assertThat(
            rows(
                "SELECT n FROM ends WHERE t < '24:00:00' AND n >= -2147483647 AND l >= -9223372036854775807 AND ts BETWEEN '290000-01-01 (BC)' AND '290000-01-01'"))
        .containsExactly(Row.of(5));
  }

  @Test
  void aTableIsPrunedBesideAFileThatDuckDbReads() throws IOException {
    Files.writeString(folder.resolve("ids.csv"), "id,note\n2,x\n3,y\n");
    String query =
        "SELECT name, note FROM delta JOIN read_csv('ids.csv') c USING (id) WHERE c.id = 2";

    assertThat(rows(query)).containsExactly(Row.of("n2", "x"));
    assertThat(reads(query)).singleElement().asString().contains("1 of 3 files, and 2 of 5");
  }

  @Test
  void theChecksOfStoredValuesLeaveACorrelatedSubqueryItsJoins() {
    String view = view("duckdb", "id INT, day DATE", "SELECT id, day FROM delta");
    String query =
        "EXPLAIN SELECT 1 FROM %s v, iceberg i WHERE v.day = i.day AND v.id < (SELECT max(id) FROM paimon p WHERE p.day = i.day)";

    assertThat(rows(query.formatted(view)).toString())
        .contains("Hash Join")
        .doesNotContain("Cross Product");
  }

  @Test
  void oneQueryReadsSeveralVersionsOfATable() {
    TableInfo table =
        tarn.tables()
            .create(
                SCHEMA.child("past"), TableDefinition.of("iceberg", ColumnParser.parse("n INT")));
    long first = tarn.rows(table).append(List.of(Row.of(1)).iterator()).version();
    Instant then = tarn.rows(table).history().get(0).at();
    tarn.rows(table).overwrite(List.of(Row.of(2)).iterator());

    assertThat(
            rows(
                "SELECT a.n, b.n, c.n, past.n FROM past a AT (VERSION => %s), past b AT (TIMESTAMP => '%s'), past c AT (VERSION => 'main'), past"
                    .formatted(first, then)))
        .containsExactly(Row.of(1, 1, 2, 2));
    assertThatThrownBy(() -> rows("FROM past AT (VERSION => 1.5)"))
        .hasMessageContaining("a whole number");
  }

  @Test
  void valuesOfDuckDbsOwnTypesArriveWholeOrAreNamed() {
    assertThat(
            rows(
                "SELECT DATE '0001-01-01', [TIMESTAMPTZ '1500-01-01 00:00:00.000001Z', NULL], MAP {1: (''::BLOB, 2)}, 18446744073709551615::UBIGINT, INTERVAL 1 DAY"))
        .containsExactly(
            Row.of(
                LocalDate.of(1, 1, 1),
                Arrays.asList(Instant.parse("1500-01-01T00:00:00.000001Z"), null),
                Map.of(1, Row.of(new byte[0], 2)),
                new BigDecimal("18446744073709551615"),
                "1 day"));
    assertThatThrownBy(() -> rows("SELECT 'infinity'::DATE"))
        .hasMessageContaining("Cast it to VARCHAR");
  }

  @Test
  void aFailureLongAfterTheFirstRowNeverLooksLikeTheEnd() {
    assertThatThrownBy(
            () -> {
              try (RowReader rows =
                  session
                      .run("SELECT if(i < 1500000, i, error('late')) FROM range(1600000) r(i)")
                      .rows()) {
                rows.forEachRemaining(row -> {});
              }
            })
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("Late");
  }

  @Test
  void mistakesAreNamedWhereTheyStand() {
    assertThatThrownBy(() -> rows("SELECT 1\nFROM main.defalt.delta"))
        .isInstanceOf(NotFoundException.class)
        .hasMessageStartingWith(
            "Line 2, column 6: There is no schema main.defalt. Did you mean 'main.default'?");
    assertThatThrownBy(() -> rows("SELECT id, name::INT FROM main.default.delta"))
        .hasMessageStartingWith("Line 1, column 16: Could not convert string 'n");
    assertThatThrownBy(() -> rows("FROM delta VERSION AS OF 1"))
        .hasMessageContaining("AT (VERSION");
    assertThatThrownBy(() -> rows("WITH duckdb_views AS (FROM duckdb_views) FROM duckdb_views"))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> rows("INSTALL httpfs")).isInstanceOf(UnsupportedException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT id FROM delta, paimon                      | (use: 'delta.id' or 'paimon.id')
          SELECT id FROM delta, delta                       | (give the tables aliases)
          FROM delta WHERE name = "x"                       | Text goes in single quotes
          FROM histogram(delta, id)                         | cannot take the table delta
          SELECT d.nme FROM delta d                         | no column 'nme' in d. Did you mean 'name'?
          SELECT v.nme FROM (FROM delta) v                  | no column 'nme' in v.
          SELECT a.b.id FROM delta                          | Candidate tables: "delta"
          FROM read_csv('/dev/null')                        | cannot read a pipe
          FROM ''                                           | name is empty
          FROM '*.csv'                                      | Give a pattern to read_csv
          WITH w AS (FROM delta) FROM w AT (VERSION => 0)   | Only a table takes AT
          PIVOT (FROM delta WHERE false) ON name            | finds none
          PIVOT range(1001) ON range                        | finds more than 1000
          """)
  void aMistakeIsToldInTheUsersOwnNames(String query, String message) {
    assertThatThrownBy(() -> rows(query)).hasMessageContaining(message);
  }

  @Test
  void aColumnIsNamedAndQualifiedByWhatWasTyped() {
    try (RowSet result =
        session.run(
            "SELECT MAIN.default.Delta.id + 1, (SELECT 1 FROM delta), (SELECT 1 FROM delta AT (VERSION => 0)) FROM delta")) {
      assertThat(result.columns())
          .extracting(Column::name)
          .containsExactly("(delta.id + 1)", "(SELECT 1 FROM delta)", "(SELECT 1 FROM delta)_2");
    }
    assertThat(
            rows(
                "SELECT (SELECT max(default.delta.id) FROM default.delta AT (VERSION => 0)), default.delta.id FROM default.delta WHERE id = 2"))
        .containsExactly(Row.of(null, 2L));
  }

  @Test
  void describeSaysWhichColumnsTakeNoNull() {
    String view = view("duckdb", "a INT NOT NULL, b INT", "SELECT 1, 2");

    assertThat(rows("DESCRIBE " + view)).extracting(row -> row.get(2)).containsExactly("NO", "YES");
  }

  @Test
  void theCurrentNamesAreTarnsOwn() {
    String caller = tarn.access().caller();

    assertThat(rows("SELECT current_catalog, current_database(), current_schema, user"))
        .containsExactly(Row.of("main", "main", "default", caller));
    assertThat(rows("SELECT session_user, current_user")).containsExactly(Row.of(caller, caller));
  }

  @Test
  void aPivotFindsItsColumnsInTheData() {
    rows("CREATE TABLE wide AS PIVOT delta ON name USING max(id) GROUP BY s");

    assertThat(rows("SELECT n1, n2 FROM wide WHERE s.id = 2")).containsExactly(Row.of(null, 2L));
  }

  @Test
  void aViewOfAllColumnsNeverShowsOneUnderAnothersName() {
    rows("CREATE VIEW base AS SELECT 1 a, 2 b");
    rows("CREATE VIEW whole AS SELECT * FROM base");

    rows("CREATE OR REPLACE VIEW BASE AS SELECT 3 b, 4 a");
    assertThat(rows("SELECT a, b FROM whole")).containsExactly(Row.of(4, 3));
    assertThat(rows("FROM " + view("duckdb", "a INT, b INT", "SELECT b, a FROM base")))
        .containsExactly(Row.of(3, 4));

    rows("CREATE OR REPLACE VIEW base AS SELECT 2 b, 3 c");
    assertThatThrownBy(() -> rows("FROM whole")).hasMessageContaining("'a', which its query no");
  }

  @Test
  void viewsNestAndPassConditionsOn() {
    rows("CREATE VIEW inner_view AS SELECT day, id * 10 AS tens FROM iceberg");
    String outer =
        view(
            "spark", "d DATE, n INT", "SELECT `day`, tens FROM default.inner_view WHERE tens > 10");

    assertThat(rows("SELECT n FROM %s WHERE d = '2030-01-03'".formatted(outer)))
        .containsExactly(Row.of(30));
    assertThat(reads("FROM %s WHERE d = '2030-01-03'".formatted(outer)))
        .singleElement()
        .asString()
        .contains("1 of 3 files");

    rows("CREATE OR REPLACE VIEW inner_view AS SELECT d AS day, n AS tens FROM " + outer);
    assertThatThrownBy(() -> rows("FROM inner_view")).hasMessageContaining("selects from itself");
  }

  @Test
  void aViewNeitherRoundsNorReachesItsReadersFiles() {
    assertThatThrownBy(() -> rows("FROM " + view("duckdb", "n INT", "SELECT price FROM delta")))
        .hasMessageContaining("does not fit");
    for (String sql : List.of("SELECT content FROM read_text('secret')", "FROM 'secret.csv'")) {
      assertThatThrownBy(() -> rows("FROM " + view("duckdb", "n STRING", sql)))
          .isInstanceOf(ForbiddenException.class);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id / 2 FROM delta",
        "SELECT CAST(price AS INT) FROM delta",
        "SELECT \"id\" FROM delta",
        "SELECT 1L FROM delta",
        "SELECT id FROM delta WHERE id = '1.5'",
        "SELECT id FROM delta ORDER BY name LIMIT 1",
        "SELECT row_number() OVER () FROM delta",
        "SELECT array(1)[0]"
      })
  void anotherEnginesViewDoesNotRunIfItCouldMeanSomethingElse(String sql) {
    assertThatThrownBy(() -> rows("FROM " + view("spark", "n LONG", sql)))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("--dialect duckdb");
  }

  @Test
  void namesAreListedAndCompleted() {
    Completions completions = new Completions(tarn, SCHEMA);

    assertThat(rows("SHOW TABLES FROM main.default")).contains(Row.of("delta"));
    assertThat(completions.of("FROM ma", "mai")).containsExactly("main.");
    assertThat(completions.of("", "main.d")).containsExactly("main.default.");
    assertThat(completions.of("", "main.default.ic")).containsExactly("main.default.iceberg");
    assertThat(completions.of("SELECT d.pr FROM delta d", "d.pr")).containsExactly("d.price");
  }

  private static String view(String dialect, String columns, String sql) {
    String name = "view" + views++;
    Query query = Query.of(ColumnParser.parse(columns), List.of(new Representation(dialect, sql)));
    tarn.views().create(SCHEMA.child(name), new ViewDefinition(query, null, Map.of()));
    return name;
  }

  private static List<String> reads(String query) {
    return rows("EXPLAIN " + query).stream()
        .map(row -> (String) row.get(0))
        .filter(line -> line.startsWith("main.default."))
        .toList();
  }

  private static List<Row> rows(String sql) {
    List<Row> rows = new ArrayList<>();
    try (RowReader reader = session.run(sql).rows()) {
      reader.forEachRemaining(rows::add);
    }
    return rows;
  }
}
