package dev.tarn.formats.delta;

import static dev.tarn.formats.delta.TestTable.ID;
import static dev.tarn.formats.delta.TestTable.NAME;
import static dev.tarn.formats.delta.TestTable.by;
import static dev.tarn.formats.delta.TestTable.delta;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.WriteLimits;
import dev.tarn.storage.Location;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppendTest {
  private static final WriteLimits SMALL = new WriteLimits(20_000, 1 << 20, 3);

  @TempDir Path root;
  private TestTable table;

  @BeforeEach
  void pickAFolderThatNeedsEscaping() {
    table = new TestTable(root.resolve("a b%20#?é"));
  }

  @Test
  void eachAppendIsOneVersionAndEveryTenthACheckpoint() {
    table.create(delta(ID).withComment("kept"));
    for (int i = 1; i <= 11; i++) {
      assertThat(table.append(Row.of(i), Row.of(-i))).isEqualTo(new TableRows.Appended(2, i));
    }

    assertThat(table.append()).isEqualTo(new TableRows.Appended(0, 11));
    assertThat(table.read()).hasSize(22);
    assertThat(table.register(delta()).definition().comment()).isEqualTo("kept");
    assertThat(table.log.location().toPath().toFile().list())
        .contains("00000000000000000010.checkpoint.parquet", "_last_checkpoint")
        .noneMatch(name -> name.startsWith("."));
  }

  @Test
  void aCheckpointThatFailsDoesNotFailTheAppend() throws IOException {
    table.create(delta(ID).withProperties(Map.of("delta.checkpointInterval", "1")));
    Files.createDirectories(table.log.location().toPath().resolve("_last_checkpoint/in the way"));

    assertThat(table.append(Row.of(1)).version()).isOne();
    assertThat(table.read()).containsExactly(Row.of(1));
  }

  @Test
  void aCheckpointWhoseRowsFailHalfWayIsNotPublished() {
    table.create(delta(ID));
    table.append(Row.of(1));
    DeltaLog log = new DeltaLog(table.log);
    Path checkpoint =
        table.log.location().toPath().resolve("00000000000000000001.checkpoint.parquet");
    CloseableIterator<FilteredColumnarBatch> failing =
        log.latest()
            .getCreateCheckpointIterator(log.engine())
            .combine(
                Utils.singletonCloseableIterator(0)
                    .map(
                        unused -> {
                          throw new IllegalStateException("half-way");
                        }));

    assertThatThrownBy(
            () ->
                log.engine()
                    .getParquetHandler()
                    .writeParquetFileAtomically(KernelFileIO.url(Location.of(checkpoint)), failing))
        .hasMessage("half-way");
    assertThat(table.log.location().toPath().toFile().list())
        .noneMatch(name -> name.endsWith(".parquet") || name.endsWith(".tmp"));
  }

  @Test
  void aRegisteredTableIsEmptyUntilItsFirstAppendMakesTheLog() {
    TableDefinition declared = delta(ID, NAME).withLayout(by("name")).withComment("orders");
    TableRows rows = table.rows(declared, false, SMALL);
    assertThat(rows.read().columns()).containsExactly(ID, NAME);
    assertThat(drain(rows.read())).isEmpty();
    assertThatThrownBy(() -> rows.read(0)).hasMessageContaining("no version 0");
    assertThatThrownBy(() -> rows.append(List.of(Row.of("bad", "a")).iterator()))
        .hasMessageContaining("column id");
    assertThat(root).isEmptyDirectory();

    assertThat(rows.append(List.of(Row.of(1, "a")).iterator()))
        .isEqualTo(new TableRows.Appended(1, 0));

    assertThat(table.register(delta()).definition()).isEqualTo(declared);
    assertThat(drain(rows.read())).containsExactly(Row.of(1, "a"));
  }

  @Test
  void anyTextIsAPartitionValue() {
    table.create(delta(NAME, ID).withLayout(by("name")));
    Row[] rows =
        Stream.of(
                null,
                "null",
                "__HIVE_DEFAULT_PARTITION__",
                "../..",
                " ",
                "a/b=c%41+:#?\0\n",
                "é😀",
                "x".repeat(999),
                "x".repeat(998))
            .map(name -> Row.of(name, 1))
            .toArray(Row[]::new);

    table.append(rows);

    assertThat(table.read()).containsExactlyInAnyOrder(rows);
  }

  @Test
  void interleavedPartitionsGetOneFileEach() throws IOException {
    TableDefinition loaded = table.create(delta(ID, NAME).withLayout(by("name"))).definition();
    List<Row> rows = IntStream.range(0, 2000).mapToObj(i -> Row.of(i, "p" + i % 40)).toList();

    table.rows(loaded, true, SMALL).append(rows.iterator());

    assertThat(table.dataFiles()).hasSize(40);
    assertThat(table.read()).hasSameSizeAs(rows).containsAll(rows);
  }

  @Test
  void aLargeAppendIsSplitIntoFilesWithTheirOwnStatistics() throws IOException {
    TableDefinition loaded = table.create(delta(ID)).definition();

    table.rows(loaded, true, SMALL).append(IntStream.range(0, 12_000).mapToObj(Row::of).iterator());

    assertThat(table.actions(1, "add")).hasSize(3);
    int next = 0;
    for (ObjectNode add : table.actions(1, "add")) {
      JsonNode statistics = TestTable.JSON.readTree(add.get("stats").asText());
      assertThat(statistics.at("/minValues/id").asInt()).isEqualTo(next);
      next += statistics.get("numRecords").asInt();
      assertThat(statistics.at("/maxValues/id").asInt()).isEqualTo(next - 1);
    }
    assertThat(table.read()).hasSize(next).hasSize(12_000);
  }

  @Test
  void theCallerMayReuseItsArrays() {
    table.create(delta(Column.of("bytes", Type.BINARY)));
    byte[] reused = new byte[1];

    table
        .rows()
        .append(
            IntStream.of(1, 2)
                .mapToObj(
                    i -> {
                      reused[0] = (byte) i;
                      return Row.of(reused);
                    })
                .iterator());

    assertThat(table.read()).containsExactly(Row.of(new byte[] {1}), Row.of(new byte[] {2}));
  }

  @Test
  void aBadValueCommitsNothingAndLeavesNoFiles() throws IOException {
    table.create(
        delta(ID, NAME.withType(new Type.Sized(Type.Kind.VARCHAR, 2))).withLayout(by("id")));

    assertThatThrownBy(() -> table.append(Row.of(1, "a"), Row.of(2, "abc")))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessage(
            "Cannot write to table main.sales.orders: in row 2, column name is VARCHAR(2), but 'abc' has 3 characters.");
    assertThat(table.log.commit(1).toPath()).doesNotExist();
    assertThat(table.dataFiles()).isEmpty();
  }

  @Test
  void whatTheCallersIteratorThrowsPassesThrough() throws IOException {
    TableDefinition loaded = table.create(delta(ID, NAME).withLayout(by("id"))).definition();
    RuntimeException theirs = new UncheckedIOException(new IOException("theirs"));
    Iterator<Row> rows =
        Stream.iterate(0, i -> i + 1)
            .map(
                i -> {
                  if (i == 10) {
                    throw theirs;
                  }
                  return Row.of(i, "a");
                })
            .iterator();

    assertThatThrownBy(() -> table.rows(loaded, true, SMALL).append(rows)).isSameAs(theirs);
    assertThat(table.dataFiles()).isEmpty();
  }

  @Test
  void aLogThatCannotBeWrittenIsAStorageErrorAndLeavesNoFiles() throws IOException {
    Iterator<Row> rows =
        Stream.of(Row.of(1))
            .peek(
                row -> {
                  try {
                    Files.createDirectories(table.folder);
                    Files.createFile(table.log.location().toPath());
                  } catch (IOException e) {
                    throw new UncheckedIOException(e);
                  }
                })
            .iterator();

    assertThatThrownBy(() -> table.rows(delta(ID), false, SMALL).append(rows))
        .isInstanceOf(StorageException.class)
        .hasMessageContainingAll("main.sales.orders", "_delta_log is a file");
    assertThat(table.dataFiles()).isEmpty();
  }

  @Test
  void aCheckConstraintIsRefused() {
    table.create(delta(ID));
    table.alter(
        metadata ->
            metadata.putObject("configuration").put("delta.constraints.positive", "id > 0"));

    assertThatThrownBy(() -> table.append(Row.of(1)))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("CHECK constraint positive (id > 0)");
  }

  @ParameterizedTest
  @CsvSource({
    "delta.generationExpression, column id is generated",
    "delta.identity.start, column id is an identity column",
    "delta.invariants, column id has an invariant"
  })
  void aRuleOnAColumnIsRefused(String key, String rule) {
    table.create(delta(ID));
    table.alterSchemaText("\"metadata\":{", "\"metadata\":{\"" + key + "\":\"1\",");

    assertThatThrownBy(() -> table.append(Row.of(1)))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining(rule);
  }

  @ParameterizedTest
  @CsvSource({
    "delta.columnMapping.mode, id",
    "delta.enableChangeDataFeed, true",
    "delta.enableRowTracking, true",
    "delta.enableInCommitTimestamps, true",
    "delta.enableIcebergCompatV2, true",
    "delta.enableIcebergWriterCompatV1, true",
    "delta.checkpointPolicy, v2",
    "delta.parquet.compression.codec, zstd",
    "delta.parquet.compression.codec, gzip",
    "delta.parquet.compression.codec, lz4"
  })
  void appendsToTablesWithFeatures(String key, String value) {
    Column tags = Column.of("tags", Type.map(Type.STRING, Type.array(Type.INT)));
    table.create(
        delta(NAME, tags)
            .withLayout(by("name"))
            .withProperties(Map.of(key, value, "delta.checkpointInterval", "2")));
    Row row = Row.of("a", Map.of("k", List.of(1)));

    table.append(row);
    table.append(row);

    assertThat(table.log.location().toPath().resolve("_last_checkpoint")).exists();
    assertThat(table.read()).containsExactly(row, row);
  }
}
