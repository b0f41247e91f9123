package dev.tarn.formats.iceberg.rows;

import static dev.tarn.formats.iceberg.rows.TestTable.ID;
import static dev.tarn.formats.iceberg.rows.TestTable.NAME;
import static dev.tarn.formats.iceberg.rows.TestTable.TABLE;
import static dev.tarn.formats.iceberg.rows.TestTable.by;
import static dev.tarn.formats.iceberg.rows.TestTable.iceberg;
import static dev.tarn.formats.iceberg.rows.TestTable.record;
import static dev.tarn.formats.iceberg.rows.TestTable.sized;
import static dev.tarn.formats.rows.RowReaders.drain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.RowReader;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Document;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.WriteLimits;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteTest {
  private static final WriteLimits SMALL = new WriteLimits(1 << 20, 1 << 20, 3);

  private TestTable table;

  @BeforeEach
  void open(@TempDir Path folder) {
    table = new TestTable(folder);
  }

  @AfterEach
  void close() {
    table.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void eachWriteIsOneSnapshotThatStaysReadable(int version) {
    table.create(iceberg(version, ID, NAME));
    assertThat(table.read()).isEmpty();
    assertThat(table.append()).isEqualTo(new TableRows.Appended(0, -1));

    long first = table.append(Row.of(1, "a")).version();
    long second = table.append(Row.of(2, null)).version();
    assertThat(table.append()).isEqualTo(new TableRows.Appended(0, second));
    long third = table.rows().overwrite(List.of(Row.of(3, "c")).iterator()).version();

    assertThat(table.read()).containsExactly(Row.of(3, "c"));
    assertThat(drain(table.rows().read(second)))
        .containsExactlyInAnyOrder(Row.of(1, "a"), Row.of(2, null));
    assertThat(table.rows().history())
        .extracting(
            each ->
                each.version() + " " + each.operation() + " " + each.summary().get("total-records"))
        .containsExactly(third + " OVERWRITE 1", second + " APPEND 2", first + " APPEND 1");
  }

  @Test
  void anOverwriteCanFilterItsOwnTableOrEmptyIt() {
    table.create(iceberg(2, ID, NAME).withLayout(by(Expression.field("name"))));
    table.append(Row.of(1, "a"), Row.of(2, "b"));
    try (RowReader old = table.rows().read()) {
      old.next();
      table.rows().overwrite(old);
    }
    assertThat(table.read()).containsExactly(Row.of(2, "b"));

    table.rows().overwrite(Collections.emptyIterator());
    assertThat(table.read()).isEmpty();
  }

  @Test
  void aNegativeDecimalHasItsTypesLeastValueForALowerBound() {
    Type type = Type.decimal(4, 2);
    table.create(iceberg(2, Column.of("loss", type), Column.of("gain", type)));

    table.append(Row.of(new BigDecimal("-1.50"), new BigDecimal("1.50")));

    assertThat(table.dataFiles().get(0).lowerBounds().values())
        .map(bound -> Conversions.<Object>fromByteBuffer(Types.DecimalType.of(4, 2), bound))
        .containsExactlyInAnyOrder(new BigDecimal("-99.99"), new BigDecimal("1.50"));
  }

  @Test
  void longTextLeavesItsColumnACountOfNulls() {
    table.create(iceberg(2, NAME));

    table.append(Row.of("Жук".repeat(700)), Row.of((Object) null));

    assertThat(table.dataFiles().get(0).nullValueCounts().values()).containsExactly(1L);
  }

  @Test
  void icebergFindsRowsByTheirTransformedPartitionsAndBounds() {
    Column place = Column.of("place", Type.struct(Column.of("city", Type.STRING)));
    table.create(
        iceberg(2, ID, Column.of("at", Type.TIMESTAMP), place, Column.of("score", Type.DOUBLE))
            .withLayout(
                by(
                    Expression.call("day", Expression.field("at")),
                    sized("bucket", 16, "id"),
                    sized("truncate", 2, "place", "city"))));
    Instant eve = Instant.parse("1969-12-31T23:00:00Z");
    table.append(
        Row.of(34, eve, Row.of("Oslo"), 1.5),
        Row.of(34, eve, Row.of("Osaka"), Double.NaN),
        Row.of(null, null, null, null));

    Table library = table.library();
    // The specification gives 2017239379 as the hash of 34.
    assertThat(table.dataFiles())
        .extracting(
            file -> library.spec().partitionToPath(file.partition()).replaceAll("[^/]*=", ""))
        .containsExactlyInAnyOrder("1969-12-31/3/Os", "null/null/null");
    DataFile file =
        table.dataFiles().stream()
            .filter(each -> each.recordCount() == 2)
            .findFirst()
            .orElseThrow();
    int city = library.schema().findField("place.city").fieldId();
    assertThat(
            Conversions.<Object>fromByteBuffer(
                Types.StringType.get(), file.lowerBounds().get(city)))
        .hasToString("Osaka");
    int score = library.schema().findField("score").fieldId();
    assertThat(file.nanValueCounts()).as("a NaN must not pass for none").doesNotContainKey(score);
    assertThat(file.upperBounds()).doesNotContainKey(score);
    Iterable<Record> found =
        IcebergGenerics.read(library)
            .where(Expressions.equal("id", 34))
            .where(Expressions.equal("place.city", "Oslo"))
            .build();
    assertThat(found)
        .extracting(record -> record.getField("at"))
        .containsExactly(eve.atOffset(ZoneOffset.UTC));
  }

  @Test
  void rowsInAnyOrderMakeOneFileForEachPartition() {
    table.create(iceberg(2, ID, NAME).withLayout(by(Expression.field("name"))));
    // A name that is too long for a folder, too.
    List<Row> rows = IntStream.range(0, 600).mapToObj(i -> Row.of(i, "é/".repeat(i % 30))).toList();

    table.rows(table.tarn.commits(), SMALL).append(rows.iterator());

    assertThat(table.dataFiles()).hasSize(30);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aFileEndsAtTheTablesTargetSize() {
    table.create(iceberg(2, ID).withProperties(Map.of("write.target-file-size-bytes", "4000")));
    List<Row> rows = IntStream.range(0, 3000).mapToObj(i -> Row.of(i)).toList();

    table.rows().append(rows.iterator());

    assertThat(table.dataFiles()).hasSizeBetween(2, 6);
    assertThat(table.read()).isEqualTo(rows);
  }

  @Test
  void aCallerMayFillOneArrayAgainAndAgain() {
    table.create(
        iceberg(2, Column.of("bytes", Type.BINARY)).withLayout(by(Expression.field("bytes"))));
    byte[] reused = new byte[1];

    table
        .rows()
        .append(
            IntStream.range(0, 2)
                .mapToObj(
                    i -> {
                      reused[0] = (byte) i;
                      return Row.of((Object) reused);
                    })
                .iterator());

    assertThat(table.read())
        .containsExactly(Row.of((Object) new byte[] {0}), Row.of((Object) new byte[] {1}));
  }

  @Test
  void aValueThatDoesNotFitLeavesNothing() throws IOException {
    Column at = Column.of("at", new Type.Temporal(Type.Kind.TIMESTAMP, 9));
    table.create(iceberg(3, ID, at).withLayout(by(Expression.field("id"))));
    Stream<Row> rows =
        IntStream.range(0, 9)
            .mapToObj(
                i -> Row.of(i, i < 8 ? Instant.EPOCH : Instant.parse("2300-01-01T00:00:00Z")));

    assertThatThrownBy(() -> table.rows(table.tarn.commits(), SMALL).append(rows.iterator()))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll("main.default.t", "in row 9, column at", "out of range");
    assertThat(table.written()).isEmpty();
    assertThat(table.rows().history()).isEmpty();
  }

  @Test
  void eightWritersAtOnceLoseNoRow() {
    table.create(iceberg(2, ID));
    ExecutorService pool = Executors.newFixedThreadPool(8);
    List<CompletableFuture<?>> writers = new ArrayList<>();
    for (int i = 0; i < 24; i++) {
      Row row = Row.of(i);
      writers.add(CompletableFuture.runAsync(() -> table.append(row), pool));
    }
    writers.forEach(CompletableFuture::join);
    pool.shutdown();

    assertThat(table.read()).doesNotHaveDuplicates().hasSize(24);
  }

  @Test
  void anOverwriteThatLosesARaceReplacesTheWinnersRowsToo() {
    table.create(iceberg(2, ID));
    table.append(Row.of(1));

    onFirstCommit(
            commit -> {
              table.append(Row.of(2));
              return commit.get();
            })
        .overwrite(List.of(Row.of(3)).iterator());

    assertThat(table.read()).containsExactly(Row.of(3));
  }

  @Test
  void anAppendOutlastsNewPartitioning() {
    table.create(iceberg(2, ID, NAME));

    onFirstCommit(
            commit -> {
              table.library().updateSpec().addField("name").commit();
              table.append(Row.of(1, "a"));
              return commit.get();
            })
        .append(List.of(Row.of(2, "b")).iterator());

    assertThat(table.read()).containsExactly(Row.of(1, "a"), Row.of(2, "b"));
  }

  @Test
  void aColumnThatIsReplacedAtTheLastMomentStopsTheAppend() throws IOException {
    table.create(iceberg(2, ID, NAME));
    TableRows rows =
        onFirstCommit(
            commit -> {
              table.alter(
                  new ColumnChange.DropColumn(List.of("name"), false),
                  new ColumnChange.AddColumn(List.of(), NAME, Position.LAST));
              return commit.get();
            });

    assertThatThrownBy(() -> rows.append(List.of(Row.of(1, "a")).iterator()))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("columns have changed");
    assertThat(table.written()).isEmpty();
  }

  @Test
  void anotherTableOfTheSameNameIsNotWrittenTo() {
    table.create(iceberg(2, ID));
    TableRows rows = table.rows();
    table.tarn.tables().drop(TABLE);
    table.create(iceberg(2, ID));

    assertThatThrownBy(() -> rows.overwrite(List.of(Row.of(1)).iterator()))
        .isInstanceOf(ConflictException.class)
        .hasMessageContaining("replaced");
  }

  @Test
  void aCommitWhoseAnswerIsLostIsFoundInTheTable() {
    table.create(iceberg(2, ID));

    TableRows.Appended appended =
        onFirstCommit(
                commit -> {
                  assertThat(commit.get().file()).isNotNull();
                  throw new OutcomeUnknownException("No answer came.", null);
                })
            .append(List.of(Row.of(1)).iterator());

    assertThat(drain(table.rows().read(appended.version()))).containsExactly(Row.of(1));
  }

  @Test
  void aCommitThatArrivesAfterItsWriterGaveUpStillHasItsFiles() {
    table.create(iceberg(2, ID));
    List<Supplier<Document>> late = new ArrayList<>();
    TableRows rows =
        onFirstCommit(
            commit -> {
              late.add(commit);
              throw new OutcomeUnknownException("No answer came.", null);
            });

    assertThatThrownBy(() -> rows.append(List.of(Row.of(1)).iterator()))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("look for snapshot");
    assertThat(late.get(0).get().file()).isNotNull();

    assertThat(table.read()).containsExactly(Row.of(1));
  }

  @Test
  void aCommitThatIsRepeatedOnItsWayAndLosesToItselfLandsOnce() {
    table.create(iceberg(2, ID));

    onFirstCommit(
            commit -> {
              assertThat(commit.get().file()).isNotNull();
              return commit.get();
            })
        .append(List.of(Row.of(1)).iterator());

    assertThat(table.read()).containsExactly(Row.of(1));
  }

  @Test
  void aCommitThatAFailingSourceMayStillMakeKeepsItsFiles() {
    table.create(iceberg(2, ID));
    List<Supplier<Document>> late = new ArrayList<>();
    TableRows rows =
        onFirstCommit(
            commit -> {
              late.add(commit);
              throw new SourceException("The source's connection broke.");
            });

    assertThatThrownBy(() -> rows.append(List.of(Row.of(1)).iterator()))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThat(late.get(0).get().file()).isNotNull();

    assertThat(table.read()).containsExactly(Row.of(1));
  }

  @Test
  void aRefusedCommitLeavesNothing() throws IOException {
    table.create(iceberg(2, ID));
    TableRows rows =
        onFirstCommit(
            commit -> {
              table.tarn.tables().drop(TABLE);
              return commit.get();
            });

    assertThatThrownBy(() -> rows.append(List.of(Row.of(1)).iterator()))
        .isInstanceOf(NotFoundException.class);
    assertThat(table.written()).isEmpty();
  }

  @Test
  void anEncryptedTableGetsNoPlainFiles() {
    table.create(
        iceberg(3, ID).withProperties(Map.of("format-version", "3", "encryption.key-id", "k")));

    assertThatThrownBy(() -> table.append(Row.of(1)))
        .isInstanceOf(UnsupportedException.class)
        .hasMessageContaining("encrypted");
  }

  /** The rows, where something happens between the writer and the catalog at the first commit. */
  private TableRows onFirstCommit(Function<Supplier<Document>, Document> event) {
    Commits real = table.tarn.commits();
    return table.rows(
        new Commits() {
          private boolean happened;

          @Override
          public Document load(Name name) {
            return real.load(name);
          }

          @Override
          public void report(Name name, UUID id) {
            throw new AssertionError("The catalog has seen this commit");
          }

          @Override
          public Document commit(Name name, String request) {
            if (happened) {
              return real.commit(name, request);
            }
            happened = true;
            return event.apply(() -> real.commit(name, request));
          }
        },
        SMALL);
  }
}
