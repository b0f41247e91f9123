package dev.tarn.cli;

import static dev.tarn.formats.table.Filter.Operator.AT_MOST;
import static dev.tarn.formats.table.Filter.Operator.EQUAL;
import static dev.tarn.formats.table.Filter.Operator.GREATER;
import static dev.tarn.formats.table.Filter.Operator.LESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.StoredTable;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.formats.values.PartitionText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters pass over files, and never over a row that a query would keep. */
class PruningTest {
  private static final List<Double> NUMBERS =
      List.of(-1.5, -0.0, 0.0, 2.5, Double.POSITIVE_INFINITY, Double.NaN);

  @TempDir static Path folder;
  private static Tarn tarn;

  @BeforeAll
  static void open() {
    tarn = Tarn.open(folder.resolve("data"));
  }

  @AfterAll
  static void close() {
    tarn.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void floatingNumbersAreOrderedAsInAQuery(String format) throws IOException {
    StoredTable table =
        create(
            format,
            TableDefinition.newBuilder(format)
                .column("part", Type.DOUBLE)
                .column("value", Type.FLOAT)
                .partitionKeys("part")
                .build());
    List<Row> rows =
        NUMBERS.stream()
            .flatMap(
                n ->
                    Stream.of(
                        Row.of(n, n.floatValue()),
                        Row.of(n, n == -1.5 ? Float.NaN : n.floatValue())))
            .toList();
    table.append(rows.iterator());
    TableVersion version = table.version(null);

    for (int column = 0; column < 2; column++) {
      for (Filter.Operator operator : Filter.Operator.values()) {
        for (Double number : List.of(0.0, 2.5, Double.NaN)) {
          int position = column;
          Object value = column == 1 ? (Object) number.floatValue() : number;
          Filter filter = new Filter.Compare(version.columns().get(column).name(), operator, value);
          List<Object> kept =
              version.files(filter).stream().map(file -> file.partition().get(0)).toList();
          assertThat(kept)
              .as("%s", filter)
              .containsAll(
                  rows.stream()
                      .filter(row -> passes((Number) row.get(position), operator, number))
                      .map(row -> row.get(0))
                      .toList());
        }
      }
    }
    assertThat(version.fileCount()).hasValue(NUMBERS.size());
    assertThat(version.splits(new Filter.Compare("part", GREATER, 2.5))).hasSize(2);
    assertThat(version.splits(new Filter.Compare("part", AT_MOST, -0.0))).hasSize(3);
    if (!format.equals("paimon")) {
      // The two files with a NaN have no bounds.
      assertThat(version.splits(new Filter.Compare("value", EQUAL, 2.5f))).hasSizeLessThan(4);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void plainFilesArePassedOverByTheirFolders(String format) throws IOException {
    Path root = folder.resolve(format);
    List<Column> stored = List.of(Column.of("id", Type.INT), Column.of("month", Type.INT));
    List<String> months = List.of("01", "2", PartitionText.NULL);
    for (int id = 0; id < months.size(); id++) {
      Path file =
          Files.createDirectories(root.resolve("month=" + months.get(id))).resolve("a." + format);
      switch (format) {
        case "csv" -> Files.writeString(file, "id,month\n" + id + ",2\n");
        case "json" -> Files.writeString(file, "{\"id\":" + id + "}");
        default -> ParquetFiles.load().write(file, stored, List.of(Row.of(id, 2)).iterator());
      }
    }
    StoredTable table =
        create(format, TableDefinition.of(format, stored).withLocation(root.toString()));
    TableVersion version = table.version(null);

    assertThat(table.scan(version, Filter.ALL).rows())
        .toIterable()
        .containsExactly(Row.of(0, 1), Row.of(1, 2), Row.of(2, null));
    assertThat(table.scan(version, new Filter.Compare("month", EQUAL, 1)).rows())
        .toIterable()
        .containsExactly(Row.of(0, 1));
    assertThat(version.splits(new Filter.IsNull("month", true))).hasSize(1);
    assertThat(version.splits(new Filter.Compare("month", LESS, 1.5))).hasSize(2);
    assertThat(version.fileCount()).hasValue(3);
  }

  private static StoredTable create(String name, TableDefinition definition) {
    return Tables.open(
        tarn,
        tarn.tables().create(Name.of("default", "main", "default", "in_" + name), definition));
  }

  private static boolean passes(Number value, Filter.Operator operator, double constant) {
    int order = value.doubleValue() == constant ? 0 : Double.compare(value.doubleValue(), constant);
    return switch (operator) {
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case EQUAL -> order == 0;
      case AT_LEAST -> order >= 0;
      case GREATER -> order > 0;
    };
  }
}
