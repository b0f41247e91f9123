package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PartitionValuesTest {
  @Test
  void aFolderSpellsItsValueWholeOrIsNamedForNoColumn() {
    assertThat(PartitionValues.folders(Map.of("p", "Ж".repeat(42))))
        .isEqualTo("p=" + "%D0%96".repeat(42) + "/");
    assertThat(PartitionValues.folders(Map.of("p", "a" + "Ж".repeat(43)))).isEqualTo("p~=a/");
    assertThat(PartitionValues.folders(Map.of("p", "__HIVE_DEFAULT_PARTITION__")))
        .startsWith("p~=");
  }

  static Stream<Arguments> spellings() {
    Instant instant = Instant.parse("2030-01-02T03:04:05Z");
    return Stream.of(
        arguments(Type.TIMESTAMP, "2030-01-02 03:04:05", instant),
        arguments(Type.TIMESTAMP, "2030-01-02T03:04:05.000006Z", instant.plusNanos(6000)),
        arguments(Type.TIMESTAMP, "2030-01-02T08:34:05+05:30", instant),
        arguments(
            Type.TIMESTAMP_NTZ,
            "1582-10-10 00:00:00.5",
            LocalDateTime.parse("1582-10-10T00:00:00.5")),
        arguments(Type.TIMESTAMP_NTZ, "2030-01-02", LocalDateTime.of(2030, 1, 2, 0, 0)),
        arguments(Type.decimal(9, 8), "1E-7", new BigDecimal("0.00000010")),
        arguments(Type.DOUBLE, "-inf", Double.NEGATIVE_INFINITY),
        arguments(Type.FLOAT, "NaN", Float.NaN),
        arguments(Type.BINARY, "é", "é".getBytes(UTF_8)),
        arguments(Type.BINARY, "\\u0001\\u00FF", new byte[] {1, -1}),
        arguments(Type.INT, "", null));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void readsEveryWritersSpelling(Type type, String text, Object value) {
    assertThat(PartitionValues.parse(Column.of("p", type), text)).isEqualTo(value);
  }

  @Test
  void textThatIsNoValueNamesItsColumn() {
    assertThatThrownBy(() -> PartitionValues.parse(Column.of("p", Type.BOOLEAN), "maybe"))
        .hasMessageContainingAll("column p", "'maybe'");
  }

  static Stream<Arguments> unspellable() {
    return Stream.of(
        arguments(Type.STRING, ""),
        arguments(Type.BINARY, new byte[0]),
        arguments(Type.BINARY, new byte[] {-1}),
        arguments(Type.DATE, LocalDate.of(10_000, 1, 1)));
  }

  @ParameterizedTest
  @MethodSource("unspellable")
  void refusesAValueThatWouldNotComeBack(Type type, Object value) {
    assertThatThrownBy(() -> PartitionValues.format(Column.of("p", type), value))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContaining("partition column p cannot hold");
  }
}
