package dev.tarn.formats.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowCheckTest {
  private static final Type MONEY = Type.decimal(5, 2);
  private static final Type CODE = new Type.Sized(Type.Kind.CHAR, 3);

  static Stream<Arguments> misfits() {
    return Stream.of(
        arguments(Type.INT, null, "c is NOT NULL"),
        arguments(Type.INT, 1L, "java.lang.Long, not java.lang.Integer"),
        arguments(MONEY, new BigDecimal("1.001"), "after the point"),
        arguments(MONEY, new BigDecimal("1E-999999999"), "after the point"),
        arguments(MONEY, new BigDecimal("1000"), "before the point"),
        arguments(MONEY, new BigDecimal("1E+999999999"), "before the point"),
        arguments(CODE, "abcd", "has 4 characters"),
        arguments(new Type.Sized(Type.Kind.FIXED, 2), new byte[1], "has 1 bytes"),
        arguments(Type.STRING, "a" + Character.MIN_HIGH_SURROGATE, "surrogate"),
        arguments(Type.DATE, LocalDate.MAX, "out of range"),
        arguments(Type.TIMESTAMP, Instant.MIN, "out of range"),
        arguments(Type.TIMESTAMP, Instant.ofEpochSecond(0, 1), "more than 6 digits"),
        arguments(Type.TIMESTAMP_NTZ, LocalDateTime.of(2030, 1, 2, 3, 4, 5, 100), "more than 6"),
        arguments(new Type.Temporal(Type.Kind.TIME, 0), LocalTime.of(1, 2, 3, 1000), "more than 0"),
        arguments(
            new Type.ArrayOf(1, Type.INT, false), Arrays.asList(1, null), "c.element is NOT NULL"),
        arguments(
            Type.map(Type.INT, Type.INT), Collections.singletonMap(null, 1), "c.key is NOT NULL"),
        arguments(Type.map(CODE, Type.INT), Map.of("a", 1, "a ", 2), "is a key twice"),
        arguments(Type.struct(Column.of("a b", Type.INT)), Row.of("x"), "c.`a b` is INT"),
        arguments(Type.struct(Column.of("a", Type.INT)), Row.of(1, 2), "needs 1 values, not 2"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("misfits")
  void refusesWhatDoesNotFitExactly(Type type, Object value, String fault) {
    assertThatThrownBy(() -> conform(type, value))
        .isInstanceOf(InvalidArgumentException.class)
        .hasMessageContainingAll("column c", fault);
  }

  @Test
  void changesOnlyTheFormOfAValue() {
    assertThat(conform(MONEY, new BigDecimal("999.9900"))).isEqualTo(new BigDecimal("999.99"));
    assertThat(conform(MONEY, new BigDecimal("1E+2"))).isEqualTo(new BigDecimal("100.00"));
    assertThat(conform(Type.decimal(2, 2), BigDecimal.ZERO)).isEqualTo(new BigDecimal("0.00"));
    assertThat(conform(CODE, "😀😀")).isEqualTo("😀😀 ");
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE})
  void everyCountOfMicrosecondsIsATimestamp(long micros) {
    Instant instant = (Instant) conform(Type.TIMESTAMP, EpochMicros.toInstant(micros));

    assertThat(EpochMicros.of(instant)).isEqualTo(micros);
  }

  private static Object conform(Type type, Object value) {
    return new RowCheck(List.of(Column.of("c", type).notNull())).conform(Row.of(value)).get(0);
  }
}
