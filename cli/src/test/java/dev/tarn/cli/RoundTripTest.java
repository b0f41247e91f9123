package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RoundTripTest {
  private static final List<String> FILES =
      List.of("t.csv", "t.tsv.gz", "t.json", "t.jsonl", "t.parquet");

  @TempDir Path folder;

  static Stream<Arguments> seeds() {
    return Stream.of("delta", "iceberg", "paimon")
        .flatMap(format -> IntStream.range(0, 4).mapToObj(seed -> Arguments.of(format, seed)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyRowsSurviveExportAndImport(String format, int seed) {
    RandomData data = new RandomData(seed * 7919L + format.hashCode(), format);
    List<Column> columns = data.storableColumns(seed < 2 ? 1 + seed : 20);
    List<Row> rows = Stream.generate(() -> data.row(columns)).limit(60).toList();
    TableInfo copy;
    try (Tarn tarn = Tarn.open(folder.resolve("data"))) {
      tarn.rows(create(tarn, "original", format, columns)).append(rows.iterator());
      copy = create(tarn, "copy", format, columns);
    }

    Shell shell = new Shell(folder);
    for (String file : FILES) {
      shell.ok("table read main.default.original --exact --to " + file);
      shell.ok("table write main.default.copy --mode overwrite --keep_empty_rows --from " + file);
      assertThat(rowsOf(copy)).as(file).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  private List<Row> rowsOf(TableInfo table) {
    try (Tarn tarn = Tarn.open(folder.resolve("data"));
        RowReader reader = tarn.rows(table).read()) {
      List<Row> rows = new ArrayList<>();
      reader.forEachRemaining(rows::add);
      return rows;
    }
  }

  private static TableInfo create(Tarn tarn, String name, String format, List<Column> columns) {
    return tarn.tables()
        .create(Name.of("default", "main", "default", name), TableDefinition.of(format, columns));
  }
}
