package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.SqlSession;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.sql.Scope;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A query gives what a plain DuckDB with the same rows gives, whichever files, columns and rows
 * Tarn passes over. {@code -Dqueries.seed} and {@code -Dqueries.rounds} try others, and more.
 */
class RandomQueriesTest {
  private static final Name SCHEMA = Name.of("default", "main", "default");
  private static final RandomQueries RANDOM =
      new RandomQueries(new Random(Long.getLong("queries.seed", 1)));
  private static final List<String> TABLES =
      List.of("delta", "iceberg", "paimon", "keyed", "viewed");

  @TempDir static Path folder;
  private static Tarn tarn;
  private static SqlSession session;
  private static Connection plain;

  @BeforeAll
  static void createTables() throws SQLException {
    tarn = Tarn.open(folder);
    session =
        new SqlSession(
            Scope.withFiles(tarn, SCHEMA, folder),
            new Limits(512L << 20, 1, 0L, false),
            remark -> {});
    plain =
        DriverManager.getConnection(
            "jdbc:duckdb:;autoinstall_known_extensions=false;threads=1;memory_limit=512MB");
    runPlainly("SET TimeZone = 'UTC'");
    fill("delta", definition("delta", 6).partitionKeys("day"), 6);
    fill("iceberg", definition("iceberg", 6).partitionKeys("k"), 6);
    fill("paimon", definition("paimon", 3), 6);
    fill("keyed", definition("paimon", 3).primaryKey("id").option("bucket", "1"), 4);
    String view = "CREATE VIEW viewed AS FROM paimon WHERE id <> 4";
    session.run(view).close();
    runPlainly(view);
  }

  private static TableBuilder definition(String format, int precision) {
    TableBuilder definition = TableDefinition.newBuilder(format);
    ColumnParser.parse(RandomQueries.COLUMNS.formatted(precision)).forEach(definition::column);
    return definition;
  }

  /** Writes six rows at a time. With a smaller step, later rows replace some of the earlier. */
  private static void fill(String name, TableBuilder definition, int step) throws SQLException {
    TableInfo table = tarn.tables().create(SCHEMA.child(name), definition.build());
    for (int first = 0; first < 4 * step; first += step) {
      String rows = RANDOM.rows(first, 6);
      try (RowReader reader = session.run(rows).rows()) {
        tarn.rows(table).append(reader);
      }
      runPlainly(
          first == 0
              ? "CREATE TABLE %s AS FROM (%s) t(id, k, d, f, m, w, day, ts, ms, ok, s)"
                  .formatted(name, rows)
              : "DELETE FROM %1$s WHERE id >= %2$s; INSERT INTO %1$s %3$s"
                  .formatted(name, first, rows));
    }
  }

  @AfterAll
  static void close() throws SQLException {
    tarn.close();
    plain.close();
  }

  static Stream<String> queries() {
    return IntStream.range(0, Integer.getInteger("queries.rounds", 1))
        .boxed()
        .flatMap(round -> RandomQueries.SHAPES.stream())
        .map(shape -> RANDOM.query(shape, TABLES));
  }

  @ParameterizedTest
  @MethodSource("queries")
  void theAnswerIsDuckDbsOwn(String query) throws SQLException {
    String texts = "SELECT answer::VARCHAR FROM (%s) answer".formatted(query);
    List<Object> expected = new ArrayList<>();
    try (Statement statement = plain.createStatement();
        ResultSet rows = statement.executeQuery(texts)) {
      while (rows.next()) {
        expected.add(rows.getString(1));
      }
    }
    List<Object> actual = new ArrayList<>();
    try (RowReader rows = session.run(texts).rows()) {
      rows.forEachRemaining(row -> actual.add(row.get(0)));
    }

    assertThat(actual).as(query).containsExactlyInAnyOrderElementsOf(expected);
  }

  private static void runPlainly(String sql) throws SQLException {
    try (Statement statement = plain.createStatement()) {
      statement.execute(sql);
    }
  }
}
