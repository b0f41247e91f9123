package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.Selection;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.engine.Bulk;
import dev.tarn.engine.Exporter;
import dev.tarn.engine.ddl.ColumnParser;
import dev.tarn.engine.input.FileFormat;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import dev.tarn.engine.value.ValueParser;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB must export the files that are written row by row. */
class BulkExportTest {
  private static BulkRig rig;

  @BeforeAll
  static void open(@TempDir Path folder) {
    rig = new BulkRig(folder);
  }

  @AfterAll
  static void close() {
    rig.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void anyRowsExportAlikeToParquet(String format) throws IOException {
    int inBulk = 0;
    for (int seed = 0; seed < 6; seed++) {
      RandomData data = new RandomData(seed * 104729L + format.hashCode(), format);
      List<Column> columns = data.storableColumns(4);
      TableInfo table =
          create(
              TableDefinition.of(format, columns),
              Stream.generate(() -> data.row(columns)).limit(40));

      inBulk += exportsAlike(table, Selection.ALL, ".parquet") ? 1 : 0;
    }
    assertThat(inBulk).isGreaterThan(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {".csv", ".tsv.gz"})
  void textIsTheSameToTheByte(String ending) throws IOException {
    List<Column> columns =
        ColumnParser.parse(
            "`=s, t` STRING, b BINARY, n DECIMAL(5,5), m DECIMAL(38,9), i LONG, yes BOOLEAN, u UUID, clock TIME");
    RandomData data = new RandomData(ending.hashCode(), "iceberg");
    TableInfo table =
        create(
            TableDefinition.of("iceberg", columns),
            Stream.generate(() -> data.row(columns)).limit(2000));

    assertThat(exportsAlike(table, Selection.ALL, ending)).isTrue();
    assertThat(exportsAlike(table, Selection.ALL.withColumns(List.of("=s, t")), ending)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLOAT", "DOUBLE"})
  void floatingNumbersLoadBackAsTheyWere(String type) throws IOException {
    List<Column> columns = ColumnParser.parse("v " + type);
    RandomData data = new RandomData(type.hashCode());
    TableInfo table =
        create(
            TableDefinition.of("delta", columns),
            Stream.generate(() -> data.row(columns)).limit(3000));

    Export export = new Export(BulkRig.ALWAYS, table, Selection.ALL, ".csv");

    assertThat(export.rowByRow).isFalse();
    assertThat(export.lines())
        .contains("NaN", "-Infinity", "-0.0", "0.002")
        .anyMatch(line -> line.matches("-\\d\\.\\d+E-\\d+"));
    assertThat(
            export.lines().subList(1, 3001).stream()
                .map(
                    line ->
                        Row.of(
                            line.isEmpty()
                                ? null
                                : ValueParser.parse(line, columns.get(0).type()))))
        .containsExactlyElementsOf(rig.rows(table));
  }

  @ParameterizedTest
  @CsvSource({"1, true", "1969, true", "9999, true", "0, false", "10000, false"})
  void timesAreSpelledAlike(int year, boolean inBulk) throws IOException {
    Stream<Row> rows =
        IntStream.of(0, 1000, 10_000, 100_000, 1_000_000, 120_000_000, 500_000_000, 999_999_000)
            .mapToObj(nanos -> LocalDateTime.of(year, 12, 31, 23, 59, 0, nanos))
            .map(time -> Row.of(time.toLocalDate(), time, time.toInstant(ZoneOffset.UTC)));
    TableInfo table =
        create(
            TableDefinition.of("delta", ColumnParser.parse("d DATE, l TIMESTAMP_NTZ, z TIMESTAMP")),
            rows);

    assertThat(exportsAlike(table, Selection.ALL, ".csv")).isEqualTo(inBulk);
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg"})
  void filesFromBeforeAChangeOfColumnsExportAlike(String format) throws IOException {
    TableInfo table =
        create(
            TableDefinition.newBuilder(format)
                .column("id", Type.INT)
                .column("part", Type.STRING)
                .column(
                    "lines",
                    Type.array(Type.struct(Column.of("a", Type.INT), Column.of("b", Type.STRING))))
                .partitionKeys("part")
                .option("delta.columnMapping.mode", "name")
                .build(),
            Stream.of(Row.of(1, "x", Arrays.asList(Row.of(1, "p"), null)), Row.of(2, null, null)));
    table =
        rig.tarn
            .tables()
            .alter(
                table.name(),
                Stream.<TableChange>of(
                        TableChange.renameColumn("id", "key"),
                        new ColumnChange.RenameColumn(List.of("lines", "element", "a"), "c"),
                        TableChange.addColumn("id", Type.DATE, null, Position.LAST))
                    .toList());
    rig.tarn
        .rows(table)
        .append(List.of(Row.of(3, "y", List.of(Row.of(2, "q")), LocalDate.EPOCH)).iterator());

    assertThat(exportsAlike(table, Selection.ALL, ".parquet")).isTrue();
    assertThat(exportsAlike(table, Selection.ALL.withColumns(List.of("part")), ".csv")).isTrue();
  }

  @Test
  void rowsThatADeletionVectorHidesAreLeftOut() throws IOException {
    TableDefinition keyed =
        TableDefinition.newBuilder("paimon")
            .column("id", Type.INT)
            .column("name", Type.STRING)
            .primaryKey("id")
            .option("bucket", "1")
            .option("deletion-vectors.enabled", "true")
            .build();
    TableInfo table =
        create(keyed, IntStream.range(0, 5000).mapToObj(id -> Row.of(id, "old " + id)));
    rig.tarn.rows(table).append(List.of(Row.of(7, "new")).iterator());

    assertThat(rig.files(table)).anyMatch(file -> file.deletes() != null);
    assertThat(rig.rows(table)).hasSize(5000).contains(Row.of(7, "new"));
    assertThat(exportsAlike(table, Selection.ALL, ".parquet")).isTrue();
  }

  private static TableInfo create(TableDefinition definition, Stream<Row> rows) {
    TableInfo table = rig.tarn.tables().create(rig.newName(), definition);
    rig.tarn.rows(table).append(rows.iterator());
    return table;
  }

  /** Exports both ways, which must agree, and says whether DuckDB did its part. */
  private static boolean exportsAlike(TableInfo table, Selection selection, String ending)
      throws IOException {
    Export slow = new Export(Bulk.NEVER, table, selection, ending);
    Export fast = new Export(BulkRig.ALWAYS, table, selection, ending);
    assertThat(fast.said).isEqualTo(slow.said);
    if (ending.equals(".parquet")) {
      try (RowReader expected = ParquetFiles.load().read(slow.file);
          RowReader actual = ParquetFiles.load().read(fast.file)) {
        // DuckDB marks no column as required.
        assertThat(actual.columns().toString())
            .isEqualTo(expected.columns().toString().replace(" NOT NULL", ""));
        assertThat(all(actual)).containsExactlyInAnyOrderElementsOf(all(expected));
      }
    } else {
      List<String> expected = slow.lines();
      List<String> actual = fast.lines();
      IntStream.range(0, expected.size())
          .forEach(i -> assertThat(actual.get(i)).isEqualTo(expected.get(i)));
      assertThat(actual).hasSameSizeAs(expected);
    }
    return !fast.rowByRow;
  }

  private static List<Row> all(RowReader reader) {
    List<Row> rows = new ArrayList<>();
    reader.forEachRemaining(rows::add);
    return rows;
  }

  private static final class Export implements Observer {
    final Path file;
    final List<String> said = new ArrayList<>();
    boolean rowByRow;

    Export(Bulk bulk, TableInfo table, Selection selection, String ending) {
      file = rig.newFile(ending);
      Exporter.Target target =
          new Exporter.Target(file, FileFormat.ofName(ending).orElseThrow(), false);
      said.add(new Exporter(rig.tarn, bulk, this).export(table, selection, null, target) + " rows");
    }

    @Override
    public void remark(String text) {
      said.add(text);
    }

    @Override
    public Progress begin(String activity) {
      return (rows, share) -> rowByRow |= rows > 0;
    }

    List<String> lines() throws IOException {
      try (InputStream bytes = Files.newInputStream(file)) {
        InputStream text =
            FileFormat.isGzipped(file.toString()) ? new GZIPInputStream(bytes) : bytes;
        return List.of(new String(text.readAllBytes(), UTF_8).split("\n", -1));
      }
    }
  }
}
