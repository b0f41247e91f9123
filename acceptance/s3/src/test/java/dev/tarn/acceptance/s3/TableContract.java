package dev.tarn.acceptance.s3;

import static dev.tarn.acceptance.s3.AwkwardValues.order;
import static dev.tarn.acceptance.s3.AwkwardValues.passes;
import static dev.tarn.acceptance.s3.TestTable.drain;
import static dev.tarn.formats.table.Filter.Operator.AT_LEAST;
import static dev.tarn.formats.table.Filter.Operator.EQUAL;
import static dev.tarn.formats.table.Filter.Operator.GREATER;
import static dev.tarn.formats.table.Filter.Operator.LESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.EnumSource.Mode.EXCLUDE;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.AsOf;
import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableBuilder;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.parquet.ParquetRowWriter;
import dev.tarn.formats.rows.Scan;
import dev.tarn.formats.rows.TableWriter;
import dev.tarn.formats.table.Evolution;
import dev.tarn.formats.table.FileLayout;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import dev.tarn.formats.table.Split;
import dev.tarn.formats.table.TableFile;
import dev.tarn.formats.table.TableVersion;
import dev.tarn.storage.Location;
import dev.tarn.storage.StagingFolder;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What every format has to do behind {@code FileTable}, on every store. */
interface TableContract extends TableHost {
  /** {@code -Dtarn.seed} and {@code -Dtarn.filters} make a longer search for lost rows. */
  long SEED = Long.getLong("tarn.seed", 1);

  int FILTERS = Integer.getInteger("tarn.filters", 25);

  Column ID = Column.of("id", Type.INT);
  Column PART = Column.of("part", Type.STRING);
  Column N = Column.of("n", Type.INT);

  Row A1 = Row.of(1, "a", 10);
  Row A2 = Row.of(2, "a", 20);
  Row B3 = Row.of(3, "b", 30);
  Row B4 = Row.of(4, "b", null);
  Filter IN_A = new Filter.Compare("part", EQUAL, "a");

  @ParameterizedTest
  @EnumSource
  default void aVersionStaysAsItWas(TableKind kind) throws IOException {
    TestTable table = create(kind, kind.define(List.of(ID, PART, N), "part"));
    TableVersion empty = table.latest();
    long first = table.append(A1);
    TableVersion held = table.latest();
    long second = table.append(B3);
    long third = table.write(Removal.EVERYTHING, B4);

    assertThat(table.stored().history())
        .extracting(TableRows.Version::version)
        .startsWith(third, second, first);
    assertThat(empty.files(Filter.ALL)).isEmpty();
    assertThat(table.read(held, Filter.ALL)).containsExactly(A1);
    assertThat(drain(table.stored().read(second))).containsExactlyInAnyOrder(A1, B3);
    assertThat(table.read()).containsExactly(B4);
    assertThatThrownBy(() -> table.stored().version(AsOf.version(99L)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll(table.name.last(), "99");
  }

  @ParameterizedTest
  @EnumSource
  default void filesHaveSizesPartitionsAndStatistics(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    TableFile a = only(table.latest(), IN_A);
    TableFile b = only(table.latest(), new Filter.Compare("part", EQUAL, "b"));
    table.append(Row.of(5, "a", 50));

    assertThat(a.size()).isEqualTo(table.storage.describe(a.location()).size());
    assertThat(a.deletes()).isNull();
    assertThat(a.statistics().rows()).isEqualTo(2);
    assertThat(a.statistics().of("n")).isEqualTo(new FileStatistics.Values(10, 20, 0L));
    assertThat(b.statistics().of("n")).isEqualTo(new FileStatistics.Values(30, 30, 1L));
    assertThat(b.statistics().of("part")).isEqualTo(new FileStatistics.Values("b", "b", 0L));
    assertThat(table.latest().files(Filter.ALL))
        .extracting(TableFile::partition)
        .containsExactlyInAnyOrder(a.partition(), a.partition(), b.partition());
    assertThat(a.partition()).isNotEqualTo(b.partition());
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "CATALOG_MANAGED_DELTA")
  default void partitionsAndStatisticsPrune(TableKind kind) throws IOException {
    List<Column> columns =
        List.of(
            ID,
            PART,
            Column.of("price", Type.decimal(18, 2)),
            Column.of("at", Type.TIMESTAMP),
            Column.of("day", Type.DATE),
            Column.of("note", Type.STRING));
    Instant noon = Instant.parse("2030-01-02T12:00:00Z");
    LocalDate day = LocalDate.of(2030, 1, 2);
    Row low = Row.of(1, "a", new BigDecimal("1.00"), noon, day, null);
    Row high = Row.of(2, "b", new BigDecimal("2.00"), noon.plusSeconds(1), day.plusDays(1), "東");
    TestTable table = create(kind, kind.define(columns, "part"));
    table.append(low, high);
    TableVersion version = table.latest();

    for (Filter filter :
        List.of(
            new Filter.Compare("part", GREATER, "a"),
            new Filter.Compare("id", EQUAL, 2),
            new Filter.Compare("price", AT_LEAST, new BigDecimal("1.5")),
            new Filter.Compare("at", GREATER, noon.plusMillis(1)),
            new Filter.Compare("day", GREATER, day),
            new Filter.Compare("note", LESS, "😀"),
            new Filter.IsNull("note", false),
            Filter.and(Filter.ALL, Filter.or(Filter.NONE, new Filter.Compare("id", GREATER, 1))))) {
      assertThat(table.read(version, filter)).as("%s", filter).containsExactly(high);
    }
    assertThat(table.read(version, new Filter.IsNull("note", true))).containsExactly(low);
    assertThat(version.files(Filter.NONE)).isEmpty();
    assertThat(version.files(Filter.and(IN_A, new Filter.Compare("id", EQUAL, 2)))).isEmpty();

    // Rounded to their columns' types, these constants would lose the row.
    for (Filter filter :
        List.of(
            new Filter.Compare("price", LESS, new BigDecimal("1.004")),
            new Filter.Compare("price", LESS, new BigDecimal("1e30")),
            new Filter.Compare("at", LESS, noon.plusNanos(1)),
            new Filter.Compare("id", LESS, 1L << 32))) {
      assertThat(table.read(version, filter)).as("%s", filter).contains(low);
    }
    assertThatThrownBy(() -> table.read(version, new Filter.IsNull("nope", true)))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("nope");
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON", "KEYED_PAIMON"})
  default void statisticsNeverLoseARow(TableKind kind, @TempDir Path scratch) throws IOException {
    AwkwardValues values = new AwkwardValues(SEED + kind.name().hashCode());
    List<Column> columns = new ArrayList<>(List.of(ID, N));
    columns.addAll(AwkwardValues.everyType(kind.format));
    TestTable table = create(kind, kind.define(columns, "n"));
    long before = table.append(rows(values, columns, 0, 18, 6).toArray(Row[]::new));

    table.alter(
        TableChange.renameColumn("STRING_", "text"),
        TableChange.updateColumnType("INT_", Type.LONG),
        TableChange.updateColumnType("FLOAT_", Type.DOUBLE),
        TableChange.updateColumnType("DECIMAL41_", Type.decimal(12, 1)));
    table.alter(TableChange.addColumn("STRING_", Type.STRING));
    // A table with a key has some rows replaced.
    table.load(parquet(scratch, table, rows(values, table.info().columns(), 12, 30, 6)));

    losesNoRow(table, table.latest(), values);
    losesNoRow(table, table.stored().version(AsOf.version(before)), values);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  default void partitionsNeverLoseARow(TableKind kind) throws IOException {
    AwkwardValues values = new AwkwardValues(SEED + kind.name().hashCode());
    List<Column> columns =
        List.of(
            ID,
            PART,
            N,
            Column.of("price", Type.decimal(20, 2)),
            Column.of("flag", Type.BOOLEAN),
            Column.of("day", Type.DATE),
            Column.of("at", Type.TIMESTAMP),
            Column.of("text", Type.STRING));
    TableBuilder definition = kind.define(columns, "part", "n", "price", "flag");
    switch (kind) {
      case ICEBERG ->
          definition
              .partitionBy(Expression.call("month", Expression.field("day")))
              .partitionBy(Expression.call("day", Expression.field("at")))
              .partitionBy(sized("truncate", 2, "text"))
              .partitionBy(sized("bucket", 4, "id"));
      case PAIMON -> definition.partitionKeys("day", "at");
      case DELTA, CATALOG_MANAGED_DELTA, ICEBERG_V3, KEYED_PAIMON -> {}
    }
    TestTable table = create(kind, definition);
    List<String> parts =
        Arrays.asList(null, "null", " ", "a b+c%2F/é", "Ａ", "😀", "__HIVE_DEFAULT_PARTITION__");
    Row[] rows =
        IntStream.range(0, 14)
            .mapToObj(id -> values.row(columns, id, parts.get(id % parts.size())))
            .toArray(Row[]::new);
    table.append(rows);

    assertThat(table.read()).containsExactlyInAnyOrder(rows);
    losesNoRow(table, table.latest(), values);
  }

  @Test
  default void boundsDoNotOutliveAChangeOfTheirOrder() throws IOException {
    TestTable table = create(TableKind.PAIMON, TableKind.PAIMON.define(List.of(ID, N)));
    table.append(Row.of(1, 9), Row.of(2, 10), Row.of(3, 100), Row.of(4, 95));
    table.alter(TableChange.updateColumnType("n", Type.STRING));

    losesNoRow(table, table.latest(), new AwkwardValues(SEED));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "ICEBERG_V3", "PAIMON"})
  default void deletedRowsAreNamedAndNotRead(TableKind kind, @TempDir Path scratch)
      throws IOException {
    TestTable table = twoPartitions(kind, kind.deletingRows());
    TableVersion before = table.latest();
    table.library().deleteRow(only(before, IN_A), 0, scratch);
    TableFile file = only(table.latest(), IN_A);

    assertThat(file.deletes().positions().read()).containsExactly(0);
    assertThat(file.statistics().rows()).isEqualTo(2);
    assertThat(table.read()).containsExactlyInAnyOrder(A2, B3, B4);
    assertThat(table.read(before, IN_A)).containsExactly(A1, A2);
  }

  @ParameterizedTest
  @EnumSource
  default void oneCommitAddsAndRemovesFiles(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    TableVersion base = table.latest();
    int versions = table.stored().history().size();
    Row changed = Row.of(2, "a", 21);

    long version = table.write(removal(base, IN_A), changed);

    assertThat(table.stored().history()).hasSize(versions + 1);
    assertThat(drain(table.stored().read(version))).containsExactlyInAnyOrder(changed, B3, B4);
    assertThat(table.read(base, Filter.ALL)).containsExactlyInAnyOrder(A1, A2, B3, B4);

    version = table.write(removal(table.latest(), IN_A));
    assertThat(table.read()).containsExactlyInAnyOrder(B3, B4);
    assertThat(table.write(removal(table.latest(), IN_A)))
        .as("a change of nothing makes no version")
        .isEqualTo(version);
  }

  @ParameterizedTest
  @EnumSource
  default void anUnrelatedAppendIsNoConflict(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    Removal removal = removal(table.latest(), IN_A);
    Row early = Row.of(5, "b", 50);
    Row late = Row.of(6, "c", 60);
    table.append(early);

    table
        .stored()
        .write(
            Operation.OVERWRITE,
            removal,
            writer -> {
              writer.addRows(List.of(A2).iterator());
              table.append(late);
            });

    assertThat(table.read()).containsExactlyInAnyOrder(A2, B3, B4, early, late);
  }

  @ParameterizedTest
  @EnumSource
  default void aFileIsRemovedOnlyOnce(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    TableVersion base = table.latest();
    Removal removal = new Removal.Files(base, base.files(IN_A), Filter.NONE);

    isRefused(table, removal, ConflictException.class, () -> table.write(removal));
  }

  @ParameterizedTest
  @EnumSource
  default void newRowsThatTheChangeWouldHaveReadAreAConflict(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    Filter small = new Filter.Compare("n", LESS, 25);

    isRefused(
        table,
        removal(table.latest(), small),
        ConflictException.class,
        () -> table.append(Row.of(5, "c", 5)));
    // With no file to remove, it is an insert of what is not there yet.
    isRefused(
        table,
        removal(table.latest(), new Filter.Compare("id", EQUAL, 7)),
        ConflictException.class,
        () -> table.append(Row.of(7, "d", 70)));
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "ICEBERG_V3"})
  default void deletedRowsDoNotComeBack(TableKind kind, @TempDir Path scratch) throws IOException {
    TestTable table = twoPartitions(kind, kind.deletingRows());
    TableVersion base = table.latest();
    TableFile file = only(base, IN_A);

    isRefused(
        table,
        new Removal.Files(base, List.of(file), Filter.NONE),
        ConflictException.class,
        () -> table.library().deleteRow(file, 0, scratch.resolve("deleting")));

    table.write(removal(table.latest(), IN_A), A2);
    assertThat(only(table.latest(), IN_A).deletes()).isNull();
    assertThat(table.library().open(scratch.resolve("reading")).rows())
        .containsExactlyInAnyOrder(A2, B3, B4);
  }

  @Test
  default void anEqualityDeleteCountsWhateverTheFilter() throws IOException {
    TestTable table = twoPartitions(TableKind.ICEBERG);
    Filter second = new Filter.Compare("id", EQUAL, 2);
    TableVersion base = table.latest();

    isRefused(
        table,
        removal(base, second),
        ConflictException.class,
        () -> new IcebergLibrary(table).deleteEqual(only(base, IN_A), "id", 1));

    assertThat(table.read(table.latest(), second)).containsExactly(A2);
    table.write(removal(table.latest(), second));
    assertThat(table.read()).containsExactlyInAnyOrder(B3, B4);
  }

  @ParameterizedTest
  @EnumSource(mode = EXCLUDE, names = "CATALOG_MANAGED_DELTA")
  default void changedColumnsAreAConflict(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    isRefused(
        table,
        removal(table.latest(), IN_A),
        ConflictException.class,
        () -> table.alter(TableChange.renameColumn("n", "m")));

    // The rows that were read still fit, but would bring a dropped column's values back.
    Removal stale = removal(table.latest(), IN_A);
    table.alter(TableChange.dropColumn("m"));
    table.alter(TableChange.addColumn("m", Type.INT));
    isRefused(table, stale, ConflictException.class, () -> {});
  }

  @Test
  default void filesThatShareKeysAreReadAndRemovedTogether() throws IOException {
    TestTable table = twoPartitions(TableKind.KEYED_PAIMON);
    Row replaced = Row.of(2, "a", 21);
    Filter first = new Filter.Compare("id", EQUAL, 1);
    TableFile older = only(table.latest(), first);

    isRefused(
        table,
        removal(table.latest(), first),
        ConflictException.class,
        () -> table.append(replaced));
    isRefused(
        table,
        new Removal.Files(table.latest(), List.of(older), Filter.NONE),
        InvalidArgumentException.class,
        () -> {});

    assertThat(table.read(table.latest(), first)).containsExactly(A1, replaced);
    table.write(removal(table.latest(), first), replaced);
    assertThat(table.read()).containsExactlyInAnyOrder(replaced, B3, B4);
  }

  @Test
  default void anUpsertThatIsOvertakenStillComesLast() {
    TestTable table = twoPartitions(TableKind.KEYED_PAIMON);
    Row ours = Row.of(1, "a", 11);

    table
        .stored()
        .write(
            Operation.OVERWRITE,
            Removal.NOTHING,
            writer -> {
              writer.addRows(List.of(ours).iterator());
              table.append(A2, A1);
            });

    assertThat(table.read()).containsExactlyInAnyOrder(ours, A2, B3, B4);
  }

  /** The first to come inserts the row, so that it has no file to remove. */
  @ParameterizedTest
  @CsvSource({
    "DELTA,false",
    "CATALOG_MANAGED_DELTA,false",
    "ICEBERG,false",
    "PAIMON,false",
    "KEYED_PAIMON,false",
    "KEYED_PAIMON,true"
  })
  default void racingWritersLoseNoChange(TableKind kind, boolean vectors) throws Exception {
    TestTable table = twoPartitions(kind, vectors ? kind.deletingRows() : Map.of());
    Filter counter = new Filter.Compare("part", EQUAL, "c");
    CyclicBarrier allHaveRead = new CyclicBarrier(3);
    Callable<Integer> writer =
        () -> {
          int refused = 0;
          for (int done = 0; done < 2; ) {
            TableVersion base = table.latest();
            Row[] first =
                table.read(base, counter).isEmpty() ? new Row[] {Row.of(9, "c", 1)} : new Row[0];
            if (done + refused == 0) {
              allHaveRead.await(1, TimeUnit.MINUTES);
            }
            try {
              table.change(
                  base,
                  counter,
                  Evolution.NONE,
                  row -> Row.of(9, "c", (int) row.get(2) + 1),
                  first);
              done++;
            } catch (ConflictException e) {
              assertThat(++refused).as("%s", e).isLessThan(100);
            }
          }
          return refused;
        };

    ExecutorService writers = Executors.newFixedThreadPool(3);
    int refused = 0;
    try {
      for (Future<Integer> each : writers.invokeAll(List.of(writer, writer, writer))) {
        refused += each.get();
      }
    } finally {
      writers.shutdownNow();
    }

    assertThat(refused).isGreaterThanOrEqualTo(2);
    assertThat(table.read()).containsExactlyInAnyOrder(A1, A2, B3, B4, Row.of(9, "c", 6));
  }

  @ParameterizedTest
  @EnumSource
  default void columnsChangeWithTheRowsOrNotAtAll(TableKind kind) throws IOException {
    TestTable table = twoPartitions(kind);
    List<Column> before = table.info().columns();
    Evolution evolution =
        new Evolution(
            List.of(
                new ColumnChange.UpdateColumnType(List.of("n"), Type.LONG),
                new ColumnChange.AddColumn(
                    List.of(), Column.of("note", Type.STRING), Position.LAST)));
    Row wide = Row.of(5, "c", 1L << 40, "new");
    TableVersion stale = table.latest();
    table.append(Row.of(6, "a", 60));

    assertThatThrownBy(() -> table.change(stale, IN_A, evolution, row -> row, wide))
        .isInstanceOf(ConflictException.class);
    assertThat(table.info().columns()).isEqualTo(before);

    int versions = table.stored().history().size();
    table
        .stored()
        .write(
            Operation.APPEND,
            Removal.NOTHING,
            evolution,
            writer -> {
              writer.addRows(List.of(wide).iterator());
              table.append(Row.of(7, "c", 70));
            });

    assertThat(table.info().columns())
        .extracting(Column::type)
        .containsExactly(Type.INT, Type.STRING, Type.LONG, Type.STRING);
    assertThat(table.stored().history()).hasSize(versions + 2);
    table.append(Row.of(8, "c", 80L, "later"));
    assertThat(table.read())
        .hasSize(8)
        .contains(Row.of(1, "a", 10L, null), Row.of(7, "c", 70L, null), wide);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  default void aRefusedCommitLeavesNoDraftBehind(TableKind kind, @TempDir Path scratch)
      throws IOException {
    TestTable table = twoPartitions(kind);
    Removal removal = removal(table.latest(), IN_A);
    table.append(Row.of(5, "a", 50));
    Set<Location> before = table.everyFile();

    assertThatThrownBy(
            () ->
                table.stored().write(Operation.OVERWRITE, removal, writer -> addDraft(writer, A2)))
        .isInstanceOf(ConflictException.class);
    assertThat(table.everyFile()).isEqualTo(before);

    table
        .stored()
        .write(Operation.OVERWRITE, removal(table.latest(), IN_A), writer -> addDraft(writer, A2));
    assertThat(table.library().open(scratch).rows()).containsExactlyInAnyOrder(A2, B3, B4);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  default void theFormatsOwnLibrarySkipsDraftsByTheirBounds(TableKind kind, @TempDir Path scratch)
      throws Exception {
    TestTable table = create(kind, kind.define(List.of(ID, PART, N), "part"));
    table.load(parquet(scratch, table, List.of(A1, B3)));
    table.load(parquet(scratch, table, List.of(A2, B4)));

    assertThat(table.library().open(scratch.resolve("loaded")).find("id", 4).files()).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"DELTA", "ICEBERG", "PAIMON"})
  default void theFormatsOwnLibraryReadsAndPrunesDrafts(TableKind kind, @TempDir Path scratch)
      throws Exception {
    AwkwardValues values = new AwkwardValues(SEED + kind.name().hashCode());
    List<Column> columns = new ArrayList<>(List.of(ID, N));
    columns.addAll(AwkwardValues.everyType(kind.format));
    TestTable table = create(kind, kind.define(columns, "n"));
    // Few rows leave gaps between bounds, and many get dictionaries and Bloom filters.
    List<Row> rows = new ArrayList<>(rows(values, columns, 0, 4, 2));
    table.load(parquet(scratch, table, rows));
    List<Row> many = rows(values, columns, 4, 400, 2);
    table.load(parquet(scratch, table, many));
    rows.addAll(many);
    for (TableFile file : table.latest().files(Filter.ALL)) {
      assertThat(table.writerOf(file)).startsWith("DuckDB");
    }

    Library.Reader library = table.library().open(scratch.resolve("loaded"));
    assertThat(library.rows()).containsExactlyInAnyOrderElementsOf(rows);
    assertThat(library.find("n", 1).files()).isEqualTo(2);
    for (int position = 0; position < columns.size(); position++) {
      for (Row sample : rows.subList(0, FILTERS / 12)) {
        finds(library, columns.get(position), position, sample.get(position), rows);
      }
    }

    if (kind == TableKind.PAIMON) {
      new PaimonLibrary(table).compact(scratch.resolve("compacting"));
      assertThat(table.latest().files(Filter.ALL)).hasSize(2);
      assertThat(table.library().open(scratch.resolve("compacted")).rows())
          .containsExactlyInAnyOrderElementsOf(rows);
    }
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
  }

  private TestTable twoPartitions(TableKind kind) {
    return twoPartitions(kind, Map.of());
  }

  private TestTable twoPartitions(TableKind kind, Map<String, String> properties) {
    TableBuilder definition = kind.define(List.of(ID, PART, N), "part");
    properties.forEach(definition::option);
    TestTable table = create(kind, definition);
    table.append(A1, A2, B3, B4);
    return table;
  }

  private static TableFile only(TableVersion version, Filter filter) throws IOException {
    List<TableFile> files = version.files(filter);
    assertThat(files).hasSize(1);
    return files.get(0);
  }

  /** What a change of the rows that pass a filter takes out. */
  private static Removal removal(TableVersion base, Filter filter) throws IOException {
    return new Removal.Files(base, base.files(filter), filter);
  }

  /** What another writer does. */
  interface Interference {
    void run() throws IOException;
  }

  /** A write that another overtakes, once it has its rows, must leave all as the other left it. */
  private static void isRefused(
      TestTable table, Removal removal, Class<? extends TarnException> refusal, Interference other)
      throws IOException {
    Set<Location> expected = new HashSet<>(table.everyFile());
    List<Row> rows = new ArrayList<>(table.read());
    assertThatThrownBy(
            () ->
                table
                    .stored()
                    .write(
                        Operation.OVERWRITE,
                        removal,
                        writer -> {
                          writer.addRows(List.of(A1).iterator());
                          Set<Location> ours = table.everyFile();
                          other.run();
                          table.everyFile().stream()
                              .filter(file -> !ours.contains(file))
                              .forEach(expected::add);
                          rows.clear();
                          rows.addAll(table.read());
                        }))
        .isInstanceOf(refusal)
        .hasMessageContaining(table.name.last());
    assertThat(table.everyFile()).isSubsetOf(expected);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
  }

  /** Holds a version's statistics, and what random filters leave of it, against its rows. */
  private static void losesNoRow(TestTable table, TableVersion version, AwkwardValues values)
      throws IOException {
    List<Column> columns = version.columns();
    Scan all = table.stored().scan(version, Filter.ALL);
    Map<List<Location>, List<Row>> rowsOf = new HashMap<>();
    all.splits().forEach(split -> rowsOf.put(locations(split), drain(all.only(split).rows())));
    List<Row> rows =
        rowsOf.values().stream().flatMap(List::stream).sorted(TableContract::byId).toList();

    for (TableFile file : version.files(Filter.ALL)) {
      for (Row row : rowsOf.getOrDefault(List.of(file.location()), List.of())) {
        for (int i = 0; i < columns.size(); i++) {
          FileStatistics.Values known = file.statistics().of(columns.get(i).name());
          assertThat(allows(known, row.get(i)))
              .as("%s of %s allows %s", known, columns.get(i), row.get(i))
              .isTrue();
        }
      }
    }
    for (int i = 0; i < FILTERS; i++) {
      Filter filter = values.filter(columns, rows);
      List<Row> read = new ArrayList<>();
      for (Split split : version.splits(filter)) {
        read.addAll(rowsOf.computeIfAbsent(locations(split), key -> drain(all.only(split).rows())));
      }
      assertThat(read)
          .as("%s", filter)
          .isSubsetOf(rows)
          .filteredOn(row -> passes(filter, columns, row))
          .containsExactlyInAnyOrderElementsOf(
              rows.stream().filter(row -> passes(filter, columns, row)).toList());
    }
  }

  private static void finds(
      Library.Reader library, Column column, int position, Object value, List<Row> rows)
      throws IOException {
    // Delta Kernel drops the sign of a bound that is zero, and then tells the two zeros apart.
    if (AwkwardValues.hasParts(column.type()) || String.valueOf(value).equals("-0.0")) {
      return;
    }
    Library.Found found = library.find(column.name(), value);
    if (value instanceof UUID) {
      // Iceberg's reader misreads the bounds of UUIDs in any footer, even its own writer's.
      assertThat(found.files()).isGreaterThanOrEqualTo(2);
      return;
    }
    assertThat(found.ids())
        .as("%s = %s", column, Row.of(value))
        .containsAll(
            rows.stream()
                .filter(row -> Row.of(row.get(position)).equals(Row.of(value)))
                .map(row -> row.get(0))
                .toList());
  }

  private static int byId(Row left, Row right) {
    return order(left.get(0), right.get(0));
  }

  private static boolean allows(FileStatistics.Values known, Object value) {
    if (value == null) {
      return known.nulls() == null || known.nulls() > 0;
    }
    return (value instanceof Number number && Double.isNaN(number.doubleValue()))
        || ((known.lower() == null || order(known.lower(), value) <= 0)
            && (known.upper() == null || order(known.upper(), value) >= 0));
  }

  private static List<Location> locations(Split split) {
    return split.files().stream().map(TableFile::location).toList();
  }

  /** Rows with a range of ids, whose second column spreads them over partitions. */
  private static List<Row> rows(
      AwkwardValues values, List<Column> columns, int from, int to, int partitions) {
    return IntStream.range(from, to)
        .mapToObj(id -> values.row(columns, id, id % partitions))
        .toList();
  }

  private static Path parquet(Path scratch, TestTable table, List<Row> rows) {
    Path file = scratch.resolve(TableWriter.newFileName());
    ParquetFiles.load().write(file, table.info().columns(), rows.iterator());
    return file;
  }

  private static void addDraft(TableWriter writer, Row row) throws IOException {
    FileLayout layout = writer.layout().orElseThrow();
    try (StagingFolder folder = writer.draftFolder()) {
      Path draft = folder.path().resolve(TableWriter.newFileName());
      try (ParquetRowWriter file =
          new ParquetRowWriter(
              ParquetFile.local(draft),
              layout.inFile(),
              layout.codec(),
              layout.zstdLevel(),
              1 << 20)) {
        file.write(Row.of(layout.positions().stream().map(row::get).toArray()));
      }
      writer.addFile(draft, row);
    }
  }

  private static Expression sized(String transform, int size, String column) {
    return Expression.call(
        transform, new Expression.Literal(Type.INT, "" + size), Expression.field(column));
  }
}
