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
import org.junit.jupiter.params.provider.MethodSource;

class CsvRoundTripTest {
  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, 16);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyRowsSurviveExportAndImport(int seed) {
    RandomData data = new RandomData(seed);
    List<Column> columns = data.storableColumns(seed % 4 == 0 ? 1 : 12);
    List<Row> rows = Stream.generate(() -> data.row(columns)).limit(60).toList();
    TableInfo copy;
    try (Tarn tarn = Tarn.open(folder.resolve("data"))) {
      tarn.rows(create(tarn, "original", columns)).append(rows.iterator());
      copy = create(tarn, "copy", columns);
    }

    Shell shell = new Shell(folder);
    String csv = shell.ok("table read main.default.original --output csv");
    shell.pipe(csv, "table write main.default.copy --from -").succeeded();

    try (Tarn tarn = Tarn.open(folder.resolve("data"));
        RowReader reader = tarn.rows(copy).read()) {
      List<Row> copied = new ArrayList<>();
      reader.forEachRemaining(copied::add);
      assertThat(copied).containsExactlyInAnyOrderElementsOf(rows);
    }
  }

  private static TableInfo create(Tarn tarn, String name, List<Column> columns) {
    return tarn.tables()
        .create(Name.of("default", "main", "default", name), TableDefinition.of("delta", columns));
  }
}
