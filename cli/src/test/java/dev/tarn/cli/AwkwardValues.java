package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** {@link RandomData}'s values, mixed with those at which statistics and partitions break. */
final class AwkwardValues {
  private static final List<Instant> INSTANTS =
      Stream.of(
              "0001-01-01T00:00:00Z",
              "1582-10-10T12:00:00Z",
              "1969-12-31T23:59:59.999999Z",
              "1970-01-01T00:00:00Z",
              "2030-01-02T03:04:05.000999Z",
              "9999-12-31T23:59:59.999999Z")
          .map(Instant::parse)
          .toList();

  /** Bounds are cut short, and UTF-16 sorts the last two otherwise than UTF-8 does. */
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "a/b=c%20 d+e",
          "z".repeat(40),
          "Жук".repeat(10),
          "Жук".repeat(700),
          "\uDBFF\uDFFF".repeat(40),
          "😀".repeat(33),
          "\uFFFD".repeat(33));

  private final RandomData data;
  private final Random random;

  AwkwardValues(RandomData data, Random random) {
    this.data = data;
    this.random = random;
  }

  /** Whether a value is a number, or a date, that every format and reader has bounds for. */
  static boolean isTame(Object value) {
    return (value instanceof Float || value instanceof Double)
        ? Double.isFinite(((Number) value).doubleValue())
        : !isFarDate(value);
  }

  static boolean isFarDate(Object value) {
    if (value instanceof Instant instant) {
      return isFarDate(LocalDate.ofInstant(instant, ZoneOffset.UTC));
    }
    if (value instanceof LocalDateTime time) {
      return isFarDate(time.toLocalDate());
    }
    return value instanceof LocalDate day && (day.getYear() < 1 || day.getYear() > 9999);
  }

  Object of(Column column, boolean tame) {
    return of(column.type(), column.nullable(), tame);
  }

  private Object of(Type type, boolean nullable, boolean tame) {
    if (nullable && random.nextInt(5) == 0) {
      return null;
    }
    if (type instanceof Type.Struct struct) {
      return Row.of(struct.fields().stream().map(field -> of(field, tame)).toArray());
    }
    if (type instanceof Type.ArrayOf array) {
      return Stream.generate(() -> of(array.element(), true, tame))
          .limit(random.nextInt(3))
          .toList();
    }
    if (type instanceof Type.MapOf map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      Stream.generate(() -> Row.of(data.value(map.key())))
          .limit(random.nextInt(3))
          .distinct()
          .forEach(key -> entries.put(key.get(0), of(map.value(), true, tame)));
      return entries;
    }
    List<?> extremes = extremes(type);
    return Stream.generate(
            () ->
                extremes.isEmpty() || random.nextBoolean()
                    ? data.value(type)
                    : extremes.get(random.nextInt(extremes.size())))
        .filter(value -> !tame || isTame(value))
        .findFirst()
        .orElseThrow();
  }

  private static List<?> extremes(Type type) {
    return switch (type.kind()) {
      case BYTE -> List.of(Byte.MIN_VALUE, (byte) 0, Byte.MAX_VALUE);
      case SHORT -> List.of(Short.MIN_VALUE, (short) 0, Short.MAX_VALUE);
      case INT -> List.of(Integer.MIN_VALUE, 0, Integer.MAX_VALUE);
      case LONG -> List.of(Long.MIN_VALUE, 0L, (1L << 53) + 1, Long.MAX_VALUE);
      case FLOAT -> List.of(Float.NaN, Float.POSITIVE_INFINITY, -Float.MAX_VALUE, 0.1f);
      case DOUBLE -> List.of(Double.NaN, Double.POSITIVE_INFINITY, -Double.MAX_VALUE, 0.1 + 0.2);
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        BigInteger most = BigInteger.TEN.pow(decimal.precision()).subtract(BigInteger.ONE);
        yield Stream.of(most, most.negate(), BigInteger.ONE, BigInteger.ZERO)
            .map(digits -> new BigDecimal(digits, decimal.scale()))
            .toList();
      }
      case DATE -> INSTANTS.stream().map(at -> LocalDate.ofInstant(at, ZoneOffset.UTC)).toList();
      case TIMESTAMP -> INSTANTS;
      case TIMESTAMP_NTZ ->
          INSTANTS.stream().map(at -> LocalDateTime.ofInstant(at, ZoneOffset.UTC)).toList();
      case STRING -> TEXTS;
      case BINARY -> TEXTS.stream().map(text -> text.getBytes(UTF_8)).toList();
      case UUID -> List.of(new UUID(0, 0), new UUID(-1, -1));
      default -> List.of();
    };
  }
}
