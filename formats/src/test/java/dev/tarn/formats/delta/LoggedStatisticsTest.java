package dev.tarn.formats.delta;

import static dev.tarn.formats.table.Filter.Operator.EQUAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.ParquetFiles;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.Footers;
import dev.tarn.formats.parquet.ParquetFile;
import dev.tarn.formats.table.Failures;
import dev.tarn.formats.table.FileStatistics;
import dev.tarn.formats.table.Filter;
import dev.tarn.formats.values.EpochMicros;
import io.delta.kernel.Scan;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.expressions.Predicate;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoggedStatisticsTest {
  @TempDir Path folder;

  @Test
  void coversTheFirstLeavesAndCountsANullStructForEachOfItsFields() {
    Column nested = Column.of("s", Type.struct(Column.of("a", Type.INT), Column.of("b", Type.INT)));
    String json =
        spell(
            List.of(Column.of("list", Type.array(Type.INT)), nested),
            2,
            Row.of(List.of(), Row.of(7, 0)),
            Row.of(null, Row.of(-1, 0)),
            Row.of(null, null));

    assertThat(json)
        .isEqualTo(
            """
            {"numRecords":3,"minValues":{"s":{"a":-1}},"maxValues":{"s":{"a":7}},\
            "nullCount":{"s":{"a":1}}}""");
  }

  @Test
  void boundsAreNeverTooTight() {
    assertThat(bounds(Type.TIMESTAMP, Instant.parse("1969-12-31T23:59:59.999001Z")))
        .containsExactly("\"1969-12-31T23:59:59.999Z\"", "\"1970-01-01T00:00:00.000Z\"");
    assertThat(bounds(Type.STRING, "x".repeat(40)))
        .containsExactly(
            '"' + "x".repeat(32) + '"', '"' + "x".repeat(32) + Character.toString(0x10FFFF) + '"');
    assertThat(bounds(Type.STRING, "😀", "Ａ")).containsExactly("\"Ａ\"", "\"😀\"");
    assertThat(
            bounds(
                Type.decimal(38, 20),
                new BigDecimal("1E-20"),
                new BigDecimal("123456789012345678.5").setScale(20)))
        .containsExactly("0.00000000000000000001", "123456789012345678.50000000000000000000");
  }

  @Test
  void extremesHaveBoundsThatReadersCanParse() {
    assertThat(bounds(Type.FLOAT, 1.5f, Float.POSITIVE_INFINITY))
        .containsExactly("1.5", "\"Infinity\"");
    assertThat(bounds(Type.TIMESTAMP, Instant.parse("9999-12-31T23:59:59.999999Z")))
        .containsExactly("\"9999-12-31T23:59:59.999Z\"", "\"9999-12-31T23:59:59.999999Z\"");
    assertThat(bounds(Type.DATE, LocalDate.of(1582, 10, 10)))
        .containsExactly("\"1582-10-04\"", "\"1582-10-10\"");
  }

  @Test
  void aFileWithAValueThatHasNoBoundHasNoBoundsAtAll() {
    Map.of(
            Type.DOUBLE, Double.NaN,
            Type.FLOAT, Float.NaN,
            Type.DATE, LocalDate.of(-5, 1, 1),
            Type.TIMESTAMP, Instant.parse("+10000-01-01T00:00:00Z"),
            Type.STRING, Character.toString(Character.MAX_CODE_POINT).repeat(40))
        .forEach(
            (type, value) ->
                assertThat(spell(List.of(TestTable.ID, Column.of("v", type)), 2, Row.of(1, value)))
                    .isEqualTo("{\"numRecords\":1,\"nullCount\":{\"id\":0,\"v\":0}}"));
  }

  @Test
  void columnsThatNeedNoBoundsCostTheOthersNone() {
    List<Column> columns =
        List.of(
            TestTable.ID,
            Column.of("flag", Type.BOOLEAN),
            Column.of("bytes", Type.BINARY),
            Column.of("empty", Type.DOUBLE),
            Column.of("beyond", Type.DOUBLE));

    assertThat(spell(columns, 4, Row.of(1, true, new byte[] {1}, null, Double.NaN)))
        .contains("\"minValues\":{\"id\":1},\"maxValues\":{\"id\":1}");
  }

  @Test
  void kernelKeepsTheFileOfEachExtreme() throws IOException {
    Instant first = Instant.parse("0001-01-01T00:00:00Z");
    Instant last = Instant.parse("9999-12-31T23:59:59.999999Z");
    LocalDate skipped = LocalDate.of(1582, 10, 10);
    String text = "é".repeat(5000);

    assertKept(Type.DOUBLE, Double.NaN, Literal.ofDouble(Double.NaN));
    assertKept(Type.DOUBLE, Double.NEGATIVE_INFINITY, Literal.ofDouble(Double.NEGATIVE_INFINITY));
    assertKept(Type.FLOAT, Float.POSITIVE_INFINITY, Literal.ofFloat(Float.POSITIVE_INFINITY));
    assertKept(Type.FLOAT, Float.MAX_VALUE, Literal.ofFloat(Float.MAX_VALUE));
    assertKept(Type.DATE, skipped, Literal.ofDate((int) skipped.toEpochDay()));
    assertKept(Type.TIMESTAMP, first, Literal.ofTimestamp(EpochMicros.of(first)));
    assertKept(Type.TIMESTAMP, last, Literal.ofTimestamp(EpochMicros.of(last)));
    assertKept(Type.STRING, text, Literal.ofString(text));
  }

  private void assertKept(Type type, Object value, Literal literal) throws IOException {
    TestTable table = new TestTable(Files.createTempDirectory(folder, "table"));
    table.create(TestTable.delta(Column.of("v", type)));
    table.append(Row.of(value));
    DeltaLog log = new DeltaLog(table.log);
    Predicate equal = new Predicate("=", new io.delta.kernel.expressions.Column("v"), literal);

    Scan scan =
        TableManager.loadSnapshot(log.url())
            .build(log.engine())
            .getScanBuilder()
            .withFilter(equal)
            .build();

    assertThat(
            scan.getScanFiles(log.engine())
                .flatMap(FilteredColumnarBatch::getRows)
                .toInMemoryList())
        .as("%s", type)
        .hasSize(1);
  }

  @Test
  void boundsThatAnotherWriterHasCutOrRoundedLoseNoRow() {
    List<Column> columns =
        List.of(Column.of("text", Type.STRING), Column.of("price", Type.decimal(38, 20)));
    String prefix = "x".repeat(32);
    FileStatistics file =
        LoggedStatistics.parse(
            "{\"maxValues\":{\"text\":\"%s\",\"price\":0.1}}".formatted(prefix), columns, columns);

    assertThat(new Filter.Compare("text", EQUAL, prefix + "😀").mayMatch(file)).isTrue();
    assertThat(new Filter.Compare("text", EQUAL, "y").mayMatch(file)).isFalse();
    assertThat(
            new Filter.Compare("price", EQUAL, new BigDecimal("0.10000000000000000001"))
                .mayMatch(file))
        .isTrue();
  }

  private List<String> bounds(Type type, Object... values) {
    String json =
        spell(List.of(Column.of("v", type)), 1, Stream.of(values).map(Row::of).toArray(Row[]::new));
    return Pattern.compile("Values\":\\{(?:\"v\":)?(.*?)}")
        .matcher(json)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private String spell(List<Column> columns, int limit, Row... rows) {
    Path file = folder.resolve("rows.parquet");
    ParquetFiles.load().write(file, columns, List.of(rows).iterator());
    return LoggedStatistics.spell(
        FileStatistics.of(
            Failures.explain("read", () -> Footers.of(ParquetFile.local(file))), columns),
        columns,
        limit);
  }
}
