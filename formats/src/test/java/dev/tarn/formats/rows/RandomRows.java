package dev.tarn.formats.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.EpochMicros;
import dev.tarn.formats.values.EpochNanos;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded schemas, and rows that fit them. */
public final class RandomRows {
  private static final int[] CHARACTERS = "aZ0 /%=\"\\\né😀".codePoints().toArray();
  private static final long MICROS_TO_YEAR_1 = -62_135_596_800_000_000L;

  public final Random random;
  private final List<Type> simple;
  private final List<String> names;

  /** Decimals and nested types come on top of the {@code simple} ones. */
  public RandomRows(int seed, List<Type> simple, List<String> names) {
    this.random = new Random(new SplittableRandom(seed).nextLong());
    this.simple = simple;
    this.names = names;
  }

  public List<Row> rows(List<Column> columns, int count) {
    return Stream.generate(() -> row(columns)).limit(count).toList();
  }

  public List<Column> fields(int depth) {
    return IntStream.range(0, 1 + random.nextInt(4))
        .mapToObj(i -> Column.of(pick(names) + i, type(depth)).withNullable(random.nextBoolean()))
        .toList();
  }

  public Type type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(6)) {
      case 0 -> new Type.Struct(fields(depth - 1));
      case 1 -> new Type.ArrayOf(Column.NO_ID, type(depth - 1), random.nextBoolean());
      case 2 ->
          new Type.MapOf(
              Column.NO_ID, type(depth - 1), Column.NO_ID, type(depth - 1), random.nextBoolean());
      default -> primitive();
    };
  }

  public Type primitive() {
    int precision = 1 + random.nextInt(Type.Decimal.MAX_PRECISION);
    return random.nextInt(5) == 0
        ? Type.decimal(precision, random.nextInt(precision + 1))
        : pick(simple);
  }

  public Row row(List<Column> columns) {
    return Row.of(
        columns.stream().map(column -> value(column.type(), column.nullable())).toArray());
  }

  private Object value(Type type, boolean nullable) {
    if (nullable && random.nextInt(4) == 0) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) random.nextInt();
      case SHORT -> (short) random.nextInt();
      case INT -> random.nextInt();
      case LONG -> random.nextLong();
      case FLOAT -> pick(List.of(Float.NaN, -0f, Float.intBitsToFloat(random.nextInt())));
      case DOUBLE ->
          pick(List.of(Double.NEGATIVE_INFINITY, Double.longBitsToDouble(random.nextLong())));
      case DECIMAL -> decimal((Type.Decimal) type);
      case DATE -> LocalDate.ofInstant(instant(), ZoneOffset.UTC);
      case NULL -> null;
      case TIME -> LocalTime.ofInstant(instant(), ZoneOffset.UTC);
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      case FIXED -> bytes(((Type.Sized) type).length());
      case TIMESTAMP -> instant(type);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(type), ZoneOffset.UTC);
      case STRING, VARCHAR -> text(1 + random.nextInt(4));
      case CHAR -> text(4);
      case BINARY -> text(3).getBytes(UTF_8);
      case STRUCT -> row(((Type.Struct) type).fields());
      case ARRAY -> {
        Type.ArrayOf array = (Type.ArrayOf) type;
        yield Stream.generate(() -> value(array.element(), array.containsNull()))
            .limit(random.nextInt(4))
            .toList();
      }
      case MAP -> map((Type.MapOf) type);
      default -> throw new AssertionError(type);
    };
  }

  private Map<Object, Object> map(Type.MapOf type) {
    Map<Object, Object> map = new HashMap<>();
    Set<Row> keys = new HashSet<>();
    for (int i = random.nextInt(4); i > 0; i--) {
      Object key = value(type.key(), false);
      if (keys.add(Row.of(key))) {
        map.put(key, value(type.value(), type.valueContainsNull()));
      }
    }
    return map;
  }

  private BigDecimal decimal(Type.Decimal type) {
    BigInteger limit = BigInteger.TEN.pow(type.precision());
    BigInteger digits =
        pick(
            List.of(
                limit.subtract(BigInteger.ONE),
                BigInteger.ONE,
                new BigInteger(128, random).mod(limit)));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private Instant instant(Type type) {
    return EpochNanos.neededBy(type) ? EpochNanos.toInstant(random.nextLong()) : instant();
  }

  private Instant instant() {
    return EpochMicros.toInstant(random.nextLong(MICROS_TO_YEAR_1, -MICROS_TO_YEAR_1));
  }

  private String text(int length) {
    return new String(
        random.ints(length, 0, CHARACTERS.length).map(i -> CHARACTERS[i]).toArray(), 0, length);
  }

  public <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
