package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.TableContract.A1;
import static dev.tarn.acceptance.s3.TableContract.A2;
import static dev.tarn.acceptance.s3.TableContract.B3;
import static dev.tarn.acceptance.s3.TableContract.B4;
import static dev.tarn.acceptance.s3.TableContract.ID;
import static dev.tarn.acceptance.s3.TableContract.IN_A;
import static dev.tarn.acceptance.s3.TableContract.N;
import static dev.tarn.acceptance.s3.TableContract.PART;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.Change;
import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowReader;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.Tables;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.formats.table.Evolution;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableAccess;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.sink.BatchTableCommit;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.StreamTableScan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a table's features ask of a write is honoured, or the write is refused by their name. */
class WriteRulesIT {
  private static final Row A2_CHANGED = Row.of(2, "a", 21);
  private static final Row A5 = Row.of(5, "a", 50);
  private static final Evolution NOTE =
      new Evolution(
          List.of(
              new ColumnChange.AddColumn(
                  List.of(), Column.of("note", Type.STRING), Position.LAST)));

  private static Server server;
  private static Tarn tarn;

  @TempDir Path scratch;

  @BeforeAll
  static void start(@TempDir Path home) {
    server = new Shell(home).serve();
    tarn = Tarn.connect(server.url());
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.appendOnly=true, append-only",
    "DELTA, delta.enableRowTracking=true, row tracking",
    "ICEBERG_V3, '', row lineage",
    "PAIMON, row-tracking.enabled=true, row tracking",
    "PAIMON, row-tracking.enabled=true data-evolution.enabled=true, data-evolution.enabled",
    "PAIMON, bucket=1 bucket-key=id deletion-vectors.enabled=true, deletion-vectors.enabled",
    "KEYED_PAIMON, merge-engine=aggregation, merge-engine = aggregation",
    "KEYED_PAIMON, merge-engine=partial-update, merge-engine = partial-update",
    "KEYED_PAIMON, merge-engine=first-row, merge-engine = first-row",
    "KEYED_PAIMON, ignore-delete=true, ignore-delete"
  })
  void aChangeIsRefusedByNameBeforeItWrites(TableKind kind, String options, String name)
      throws IOException {
    TestTable table = filled(kind, options);
    Set<Location> files = table.everyFile();
    TableVersion base = table.latest();

    assertThatThrownBy(
            () ->
                table
                    .stored()
                    .write(
                        Operation.UPDATE,
                        new Removal.Files(base, base.files(IN_A), IN_A),
                        writer -> {
                          throw new AssertionError("It began to write");
                        }))
        .hasMessageContainingAll(table.name.last(), name);

    assertThat(table.everyFile()).isEqualTo(files);
    table.append(A5);
    assertThat(table.read()).containsExactlyInAnyOrder(A1, A2, B3, B4, A5);
  }

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.enableRowTracking=true",
    "ICEBERG_V3, ''",
    "PAIMON, row-tracking.enabled=true"
  })
  void rowsWithIdsGoOnlyWithTheirWholeFile(TableKind kind, String options) throws IOException {
    TestTable table = filled(kind, options);

    assertThatThrownBy(() -> table.change(IN_A, row -> row.equals(A1) ? null : row))
        .hasMessageContaining("ids of rows");
    table.change(IN_A, row -> null);
    table.change(IN_A, row -> row, A5);
    assertThat(table.read()).containsExactlyInAnyOrder(B3, B4, A5);

    table.write(Removal.EVERYTHING, A1);
    assertThat(table.library().open(scratch).rows()).containsExactly(A1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "delta.columnMapping.mode=name"})
  void aChangeDataFeedHasOnlyTheChangedRows(String options) throws IOException {
    TestTable table = filled(TableKind.DELTA, "delta.enableChangeDataFeed=true " + options);

    table.change(Filter.ALL, WriteRulesIT::deleteAndUpdate, A5);

    List<Column> stored =
        new ArrayList<>(((Split.Parquet) table.latest().splits(IN_A).get(0)).stored());
    stored.set(1, Column.of("_change_type", Type.STRING));
    List<Row> feed = new ArrayList<>();
    for (String line :
        Files.readAllLines(
            path(table).resolve("_delta_log/%020d.json".formatted(table.latest().number())))) {
      JsonNode cdc = Json.parse(line.getBytes(StandardCharsets.UTF_8), "An action").path("cdc");
      if (cdc.isObject()) {
        assertThat(cdc.get("partitionValues")).extracting(JsonNode::asText).containsExactly("a");
        try (ParquetRowReader rows =
            ParquetRowReader.open(
                ParquetFile.local(path(table).resolve(cdc.get("path").asText())),
                stored,
                FieldMatch.BY_NAME)) {
          for (Row row = rows.read(); row != null; row = rows.read()) {
            feed.add(row);
          }
        }
      }
    }
    assertThat(feed)
        .containsExactlyInAnyOrder(
            Row.of(1, "delete", 10),
            Row.of(2, "update_preimage", 20),
            Row.of(2, "update_postimage", 21),
            Row.of(5, "insert", 50));
    assertThat(table.library().open(scratch).rows())
        .containsExactlyInAnyOrder(A2_CHANGED, B3, B4, A5);

    TableVersion base = table.latest();
    assertThatThrownBy(
            () ->
                table
                    .stored()
                    .write(
                        Operation.DELETE,
                        new Removal.Files(base, base.files(IN_A), IN_A),
                        writer -> writer.countCopied(writer.addRows(List.of(A5).iterator()))))
        .hasMessageContaining("change data feed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                             | -D 1 10, +U 2 21, +I 5 50",
        "bucket=-1                      | -D 1 10, +U 2 21, +I 5 50",
        "sequence.field=n               | -D 1 10, +U 2 21, +I 5 50",
        "changelog-producer=input       | -D 1 10, -U 2 20, +U 2 21, +I 5 50",
        "changelog-producer=lookup      | -D 1 10, -U 2 20, +U 2 21, +I 5 50",
        "changelog-producer=lookup deletion-vectors.enabled=true | -D 1 10, -U 2 20, +U 2 21, +I 5 50"
      })
  void aStreamingReaderOfAKeyTableGetsEachChange(String options, String expected)
      throws IOException {
    TestTable table = filled(TableKind.KEYED_PAIMON, options);
    PaimonStream stream = new PaimonStream(paimon(table));

    table.change(Filter.ALL, WriteRulesIT::deleteAndUpdate, A5);

    assertThat(stream.next()).containsExactlyInAnyOrder(expected.split(", "));
    assertThat(table.library().open(scratch).rows())
        .containsExactlyInAnyOrder(A2_CHANGED, B3, B4, A5);
  }

  @Test
  void anOverwriteReachesTheChangelog() throws IOException {
    TestTable table = filled(TableKind.KEYED_PAIMON, "changelog-producer=lookup");
    PaimonStream stream = new PaimonStream(paimon(table));

    table.write(Removal.EVERYTHING, A2_CHANGED);

    assertThat(stream.next())
        .containsExactlyInAnyOrder("-D 1 10", "-U 2 20", "+U 2 21", "-D 3 30", "-D 4 null");
    assertThat(table.read()).containsExactly(A2_CHANGED);
  }

  @Test
  void aConsumerOfAnAppendTableIsNotPassedOver() throws IOException {
    TestTable table = filled(TableKind.PAIMON, "");
    paimon(table)
        .consumerManager()
        .resetConsumer("billing", new org.apache.paimon.consumer.Consumer(2));

    assertThatThrownBy(() -> table.change(IN_A, WriteRulesIT::deleteAndUpdate))
        .hasMessageContainingAll("billing", "streaming-read-append-overwrite");
    assertThatThrownBy(() -> table.write(Removal.EVERYTHING, A5)).hasMessageContaining("billing");

    table.alter(Change.setProperty("streaming-read-append-overwrite", "true"));
    PaimonStream stream = new PaimonStream(paimon(table));
    table.change(IN_A, WriteRulesIT::deleteAndUpdate, A5);
    assertThat(stream.next()).containsExactlyInAnyOrder("+I 2 21", "+I 5 50");
  }

  @Test
  void aSequenceFieldDoesNotGoBack() throws IOException {
    TestTable table = filled(TableKind.KEYED_PAIMON, "sequence.field=n");

    assertThatThrownBy(() -> table.change(IN_A, row -> row.equals(A2) ? Row.of(2, "a", 19) : row))
        .hasMessageContaining("sequence.field n");

    assertThat(table.read()).containsExactlyInAnyOrder(A1, A2, B3, B4);
  }

  @ParameterizedTest
  @EnumSource(names = {"PAIMON", "KEYED_PAIMON"})
  void aNullThatIsThereDoesNotBecomeTheDefault(TableKind kind) throws IOException {
    TestTable table = filled(kind, "");
    table.alter(
        new ColumnChange.UpdateColumnDefault(List.of("n"), new Expression.Literal(Type.INT, "7")));

    table.change(Filter.ALL, row -> row.equals(B3) ? Row.of(3, "b", null) : row);

    assertThat(table.read()).containsExactlyInAnyOrder(A1, A2, Row.of(3, "b", null), B4);
  }

  @Test
  void aPaimonFileGoesWithItsDeletionVector() throws IOException {
    TestTable table = filled(TableKind.PAIMON, "deletion-vectors.enabled=true");
    for (TableFile file : table.latest().files(Filter.ALL)) {
      table.library().deleteRow(file, 0, Files.createTempDirectory(scratch, "deleting"));
    }

    table.change(IN_A, WriteRulesIT::deleteAndUpdate);

    FileStoreTable paimon = paimon(table);
    assertThat(
            paimon
                .store()
                .newIndexFileHandler()
                .scan(paimon.snapshotManager().latestSnapshot(), "DELETION_VECTORS"))
        .hasSize(1);
    assertThat(table.library().open(scratch.resolve("reading")).rows())
        .containsExactlyInAnyOrder(A2_CHANGED, B4);
  }

  @Test
  void aChangeDoesNotOverlookRowsThatWaitForACompaction() throws Exception {
    TestTable table = filled(TableKind.KEYED_PAIMON, "deletion-vectors.enabled=true");
    var builder = paimon(table).copy(Map.of("write-only", "true")).newBatchWriteBuilder();
    try (BatchTableWrite write = builder.newWrite();
        BatchTableCommit commit = builder.newCommit()) {
      write.write(GenericRow.of(2, BinaryString.fromString("a"), 99));
      commit.commit(write.prepareCommit());
    }

    assertThatThrownBy(() -> table.change(IN_A, WriteRulesIT::deleteAndUpdate))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("compacted");
  }

  @ParameterizedTest
  @CsvSource({
    "DELTA, delta.enableChangeDataFeed=true delta.columnMapping.mode=name",
    "ICEBERG, ''",
    "PAIMON, ''",
    "KEYED_PAIMON, num-sorted-run.compaction-trigger=1",
    "KEYED_PAIMON, deletion-vectors.enabled=true changelog-producer=lookup"
  })
  void aChangeOfRowsTakesNewColumnsAlong(TableKind kind, String options) throws IOException {
    TestTable table = filled(kind, options);
    Row noted = Row.of(1, "a", 10, "x");

    table.change(table.latest(), IN_A, NOTE, row -> row.get(0).equals(1) ? noted : row);

    assertThat(table.library().open(scratch).rows())
        .containsExactlyInAnyOrder(
            noted, Row.of(2, "a", 20, null), Row.of(3, "b", 30, null), Row.of(4, "b", null, null));
  }

  @Test
  void paimonsNewColumnsAreTakenBackIfTheirSnapshotFails() throws IOException {
    TestTable table = filled(TableKind.KEYED_PAIMON, "bucket=-1");
    List<Column> before = table.info().columns();
    TableVersion base = table.latest();

    // Writers of dynamic buckets conflict whatever their rows, which only the snapshot's commit
    // finds.
    assertThatThrownBy(
            () ->
                table
                    .stored()
                    .write(
                        Operation.MERGE,
                        new Removal.Files(base, List.of(), Filter.NONE),
                        NOTE,
                        writer -> {
                          writer.addRows(List.of(Row.of(6, "c", 60, "x")).iterator());
                          table.append(A5);
                        }))
        .isInstanceOf(ConflictException.class);

    assertThat(paimon(table).schema().id()).isEqualTo(2);
    assertThat(table.info().columns()).isEqualTo(before);
    assertThat(table.read()).containsExactlyInAnyOrder(A1, A2, B3, B4, A5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachFileIsInItsTablesSortOrder(boolean partitioned) throws IOException {
    List<Column> columns = List.of(ID, PART, N, Column.of("at", Type.TIMESTAMP));
    TableDefinition plain =
        TableKind.ICEBERG
            .define(columns, partitioned ? new String[] {"part"} : new String[0])
            .build();
    List<Layout.SortOrder> order =
        List.of(
            new Layout.SortOrder(Expression.call("month", Expression.field("at")), true, true),
            new Layout.SortOrder(Expression.field("n"), false, false));
    Name name = Lake.SCHEMA.child("sorted_" + partitioned);
    tarn.tables()
        .create(
            name,
            plain.withLayout(
                new Layout(
                    plain.layout().partitioning(), order, Layout.Distribution.NONE, List.of())));
    TestTable table = new TestTable(TableKind.ICEBERG, server, tarn, name);
    Random random = new Random(1);
    List<Row> rows =
        IntStream.range(0, 2000)
            .mapToObj(
                id ->
                    Row.of(
                        id,
                        "p" + id % 3,
                        id % 7 == 0 ? null : random.nextInt(),
                        Instant.ofEpochSecond(random.nextInt(20_000_000) - 10_000_000)))
            .toList();
    Path file = scratch.resolve("rows.parquet");
    ParquetFiles.load().write(file, columns, rows.iterator());

    table.load(file);
    assertThat(table.writerOf(table.latest().files(Filter.ALL).get(0))).startsWith("DuckDB");
    table.append(rows.toArray(Row[]::new));
    // So little memory takes more runs than are merged at once.
    Tables.open(
            new TableAccess(
                table.info(),
                table.storage,
                tarn.commits(),
                () -> "ann",
                () -> false,
                false,
                remark -> {}),
            new WriteLimits(Long.MAX_VALUE, 16_000, 2))
        .append(rows.iterator());

    Scan all = table.stored().scan(table.latest(), Filter.ALL);
    assertThat(all.splits()).hasSize(partitioned ? 9 : 3);
    for (Split split : all.splits()) {
      assertThat(TestTable.drain(all.only(split).rows()))
          .isSortedAccordingTo(
              Comparator.comparing(
                      (Row row) -> YearMonth.from(((Instant) row.get(3)).atOffset(ZoneOffset.UTC)))
                  .thenComparing(
                      row -> (Integer) row.get(2),
                      Comparator.nullsLast(Comparator.reverseOrder())));
    }
    assertThat(
            table.read().stream().collect(Collectors.groupingBy(row -> row, Collectors.counting())))
        .isEqualTo(rows.stream().collect(Collectors.toMap(row -> row, row -> 3L)));
  }

  private static Row deleteAndUpdate(Row row) {
    return row.equals(A1) ? null : row.equals(A2) ? A2_CHANGED : row;
  }

  private static TestTable filled(TableKind kind, String options) {
    TableBuilder definition = kind.define(List.of(ID, PART, N), "part");
    Stream.of(options.split(" "))
        .filter(option -> !option.isEmpty())
        .map(option -> option.split("=", 2))
        .forEach(option -> definition.option(option[0], option[1]));
    TestTable table = kind.create(server, tarn, definition);
    table.append(A1, A2, B3, B4);
    return table;
  }

  private static Path path(TestTable table) {
    return Path.of(URI.create(table.folder.toString()));
  }

  private static FileStoreTable paimon(TestTable table) {
    return FileStoreTableFactory.create(
        LocalFileIO.create(), new org.apache.paimon.fs.Path(path(table).toString()));
  }

  /** Paimon's own streaming reader, from now on. */
  private static final class PaimonStream {
    private final ReadBuilder read;
    private final StreamTableScan scan;

    PaimonStream(FileStoreTable table) {
      read = table.newReadBuilder();
      scan = read.newStreamScan();
      scan.restore(table.snapshotManager().latestSnapshotId() + 1);
    }

    /** The kind, the id and the number of each record that has come. */
    List<String> next() throws IOException {
      List<String> records = new ArrayList<>();
      for (var splits = scan.plan().splits(); !splits.isEmpty(); splits = scan.plan().splits()) {
        read.newRead()
            .createReader(splits)
            .forEachRemaining(
                row ->
                    records.add(
                        "%s %s %s"
                            .formatted(
                                row.getRowKind().shortString(),
                                row.getInt(0),
                                row.isNullAt(2) ? null : row.getInt(2))));
      }
      return records;
    }
  }
}
