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
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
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
  void aBoundThatCannotBeSpelledIsLeftOut() {
    assertThat(bounds(Type.DOUBLE, 1.0, Double.NaN)).containsExactly("", "");
    assertThat(bounds(Type.FLOAT, 1.5f, Float.POSITIVE_INFINITY)).containsExactly("1.5", "");
    assertThat(bounds(Type.DATE, LocalDate.of(-5, 1, 1), LocalDate.EPOCH))
        .containsExactly("", "\"1970-01-01\"");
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
        limit);
  }
}
