package dev.tarn.acceptance.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.bench.tpch.Tpch;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each format has a schema of its name, with TPC-H's tables. */
class TpchIT {
  private static final List<String> FORMATS = List.of("delta", "iceberg", "paimon");

  /** Large enough for every query to find rows. */
  private static final double SCALE = 0.03;

  @TempDir static Path folder;
  private static Lake lake;
  private static Connection duckDb;

  @BeforeAll
  static void load() throws IOException, SQLException {
    lake = new Lake(folder, "");
    FORMATS.forEach(format -> lake.shell.run("tarn schema create main." + format).succeeded());
    for (String table : Tpch.tables()) {
      Path file = Tpch.write(table, SCALE, folder);
      for (String format : FORMATS) {
        lake.admin
            .transfers(remark -> {})
            .create(
                schema(format).child(table), TableDefinition.of(format, List.of()), file, Map.of());
      }
    }
    duckDb = Tpch.duckDb(table -> folder.resolve(table + ".parquet"));
  }

  @AfterAll
  static void close() throws SQLException {
    lake.close();
    duckDb.close();
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void theAnswerIsDuckDbsOwnInEachFormat(int query) throws IOException, SQLException {
    List<String> statements = Tpch.statements(query);
    List<List<String>> expected = ofDuckDb(statements);

    assertThat(expected).isNotEmpty().noneMatch(row -> row.contains("null"));
    for (String format : FORMATS) {
      assertThat(ofTarn(statements, format)).as(format).isEqualTo(expected);
    }
  }

  private static List<List<String>> ofTarn(List<String> statements, String format) {
    List<List<String>> answer = new ArrayList<>();
    for (String statement : statements) {
      try (RowReader rows = lake.admin.sql(statement, schema(format))) {
        rows.forEachRemaining(
            row ->
                answer.add(
                    IntStream.range(0, row.size())
                        .mapToObj(i -> String.valueOf(row.get(i)))
                        .toList()));
      }
    }
    return answer;
  }

  private static List<List<String>> ofDuckDb(List<String> statements) throws SQLException {
    List<List<String>> answer = new ArrayList<>();
    for (String sql : statements) {
      try (Statement statement = duckDb.createStatement()) {
        ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
        while (rows != null && rows.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
            row.add(String.valueOf(rows.getObject(i)));
          }
          answer.add(row);
        }
      }
    }
    return answer;
  }

  private static Name schema(String format) {
    return Lake.SCHEMA.parent().child(format);
  }
}
