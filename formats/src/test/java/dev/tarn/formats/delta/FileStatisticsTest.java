package dev.tarn.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileStatisticsTest {
  @Test
  void coversTheFirstLeavesAndCountsANullStructForEachOfItsFields() {
    Column nested = Column.of("s", Type.struct(Column.of("a", Type.INT), Column.of("b", Type.INT)));
    FileStatistics statistics =
        new FileStatistics(List.of(Column.of("list", Type.array(Type.INT)), nested), 2);

    statistics.add(Row.of(List.of(), Row.of(7, 0)));
    statistics.add(Row.of(null, Row.of(-1, 0)));
    statistics.add(Row.of(null, null));

    assertThat(statistics.toJson())
        .isEqualTo(
            """
            {"numRecords":3,"minValues":{"s":{"a":-1}},"maxValues":{"s":{"a":7}},\
            "nullCount":{"list":2,"s":{"a":1}}}""");
  }

  @Test
  void boundsAreNeverTooTight() {
    assertThat(bounds(Instant.parse("1969-12-31T23:59:59.999001Z")))
        .containsExactly("\"1969-12-31T23:59:59.999Z\"", "\"1970-01-01T00:00:00.000Z\"");
    assertThat(bounds("x".repeat(40)))
        .containsExactly(
            '"' + "x".repeat(32) + '"', '"' + "x".repeat(32) + Character.toString(0x10FFFF) + '"');
    assertThat(bounds("😀", "Ａ")).containsExactly("\"Ａ\"", "\"😀\"");
    assertThat(bounds(new BigDecimal("1E-20"), new BigDecimal("12345678901234567890.5")))
        .containsExactly("0.00000000000000000001", "12345678901234567890.5");
  }

  @Test
  void aBoundThatCannotBeSpelledIsLeftOut() {
    assertThat(bounds(1.0, Double.NaN)).containsExactly("", "");
    assertThat(bounds(1.5f, Float.POSITIVE_INFINITY)).containsExactly("1.5", "");
    assertThat(bounds(LocalDate.of(-5, 1, 1), LocalDate.EPOCH))
        .containsExactly("", "\"1970-01-01\"");
  }

  private static List<String> bounds(Object... values) {
    Bounds bounds = new Bounds();
    Stream.of(values).forEach(bounds::add);
    return Stream.of(bounds.lower(), bounds.upper())
        .map(
            bound ->
                bound
                    .map(json -> TestTable.JSON.createArrayNode().add(json).toString())
                    .orElse("[]"))
        .map(array -> array.substring(1, array.length() - 1))
        .toList();
  }
}
