package dev.tarn.acceptance.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.Filter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows and filters from a seed, with the values at which bounds tend to go wrong. */
final class AwkwardValues {
  private static final String LAST = Character.toString(Character.MAX_CODE_POINT);

  /** Formats cut bounds short at 16 and 32 characters, and DuckDB at 256 bytes. */
  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "Z ",
          "é",
          "\uFFFD",
          "Ａ",
          "😀",
          "a".repeat(15) + "\uD7FF" + "z",
          "a".repeat(15) + "\uFFFF" + "z",
          "a".repeat(15) + "😀😀",
          "a".repeat(32),
          "a".repeat(32) + "😀",
          "a".repeat(32) + LAST + "z",
          "東".repeat(100),
          "東".repeat(100) + "京",
          "😀".repeat(70),
          "z".repeat(255) + "éé",
          LAST.repeat(70));

  private static final List<Instant> INSTANTS =
      Stream.of(
              "-5000-06-01T00:00:00.000001Z",
              "0001-01-01T00:00:00Z",
              "1582-10-10T12:00:00Z",
              "1969-12-31T23:59:59.999001Z",
              "1969-12-31T23:59:59.999999Z",
              "1970-01-01T00:00:00Z",
              "2030-01-02T03:04:05.000999Z",
              "2030-01-02T03:04:05.001Z",
              "9999-12-31T23:59:59.999999Z",
              "+200000-01-01T00:00:00Z")
          .map(Instant::parse)
          .toList();

  private final Random random;

  AwkwardValues(long seed) {
    random = new Random(seed);
  }

  /** A column of each type that a format has and DuckDB writes. */
  static List<Column> everyType(String format) {
    List<Type> types =
        new ArrayList<>(
            List.of(
                Type.BOOLEAN,
                Type.INT,
                Type.LONG,
                Type.FLOAT,
                Type.DOUBLE,
                Type.decimal(4, 1),
                Type.decimal(18, 2),
                Type.decimal(20, 2),
                Type.decimal(38, 18),
                Type.DATE,
                Type.TIMESTAMP,
                Type.TIMESTAMP_NTZ,
                Type.STRING,
                Type.BINARY));
    types.addAll(
        format.equals("iceberg") ? List.of(Type.TIME, Type.UUID) : List.of(Type.BYTE, Type.SHORT));
    types.add(Type.array(Type.decimal(20, 2)));
    types.add(Type.map(Type.STRING, Type.array(Type.TIMESTAMP)));
    types.add(
        Type.struct(
            Column.of("day", Type.DATE),
            Column.of("inner", Type.struct(Column.of("text", Type.STRING))),
            Column.of("list", Type.array(Type.struct(Column.of("x", Type.DOUBLE))))));
    return types.stream()
        .map(type -> Column.of(type.toString().replaceAll("<.*|\\W", "") + "_", type))
        .toList();
  }

  static boolean hasParts(Type type) {
    return type instanceof Type.Struct
        || type instanceof Type.ArrayOf
        || type instanceof Type.MapOf;
  }

  /** Whether a row passes a filter, as SQL has it. NaN is the largest number. */
  static boolean passes(Filter filter, List<Column> columns, Row row) {
    List<String> names = columns.stream().map(Column::name).toList();
    if (filter instanceof Filter.And and) {
      return and.parts().stream().allMatch(part -> passes(part, columns, row));
    }
    if (filter instanceof Filter.Or or) {
      return or.parts().stream().anyMatch(part -> passes(part, columns, row));
    }
    if (filter instanceof Filter.IsNull test) {
      return (row.get(names.indexOf(test.column())) == null) == test.wanted();
    }
    Filter.Compare test = (Filter.Compare) filter;
    Object value = row.get(names.indexOf(test.column()));
    if (value == null) {
      return false;
    }
    int order = order(value, test.value());
    return switch (test.operator()) {
      case LESS -> order < 0;
      case AT_MOST -> order <= 0;
      case EQUAL -> order == 0;
      case AT_LEAST -> order >= 0;
      case GREATER -> order > 0;
    };
  }

  @SuppressWarnings("unchecked")
  static int order(Object left, Object right) {
    if (left instanceof String || left instanceof UUID) {
      return order(left.toString().getBytes(UTF_8), right.toString().getBytes(UTF_8));
    }
    if (left instanceof byte[] bytes) {
      return Arrays.compareUnsigned(bytes, (byte[]) right);
    }
    if (left instanceof Float || left instanceof Double) {
      // Adding zero takes the sign off a negative zero.
      return Double.compare(((Number) left).doubleValue() + 0, ((Number) right).doubleValue() + 0);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  /** A row that starts with the given values. */
  Row row(List<Column> columns, Object... first) {
    return Row.of(
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    i < first.length
                        ? first[i]
                        : columns.get(i).nullable()
                            ? valueOrNull(columns.get(i).type())
                            : value(columns.get(i).type()))
            .toArray());
  }

  /** A condition, mostly on a value that one of the rows has. */
  Filter filter(List<Column> columns, List<Row> rows) {
    return switch (random.nextInt(8)) {
      case 0 -> Filter.and(filter(columns, rows), filter(columns, rows));
      case 1 -> Filter.or(filter(columns, rows), filter(columns, rows));
      default -> {
        int position = random.nextInt(columns.size());
        Column column = columns.get(position);
        Object value = random.nextInt(4) == 0 ? value(column.type()) : pick(rows).get(position);
        yield value == null || hasParts(column.type())
            ? new Filter.IsNull(column.name(), random.nextBoolean())
            : new Filter.Compare(column.name(), pick(List.of(Filter.Operator.values())), value);
      }
    };
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Object valueOrNull(Type type) {
    return random.nextInt(4) == 0 ? null : value(type);
  }

  private Object value(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> pick(List.of(Byte.MIN_VALUE, (byte) -1, (byte) 0, Byte.MAX_VALUE));
      case SHORT -> pick(List.of(Short.MIN_VALUE, (short) -1, (short) 0, Short.MAX_VALUE));
      case INT -> pick(List.of(Integer.MIN_VALUE, -1, 0, 9, 10, Integer.MAX_VALUE));
      case LONG -> pick(List.of(Long.MIN_VALUE, -1L, 9L, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE));
      case FLOAT -> (float) real();
      case DOUBLE -> real();
      case DECIMAL -> decimal((Type.Decimal) type);
      case DATE -> LocalDate.ofInstant(pick(INSTANTS), ZoneOffset.UTC);
      case TIME -> LocalTime.ofInstant(pick(INSTANTS), ZoneOffset.UTC);
      case TIMESTAMP -> pick(INSTANTS);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(pick(INSTANTS), ZoneOffset.UTC);
      case STRING -> pick(TEXTS);
      case BINARY -> pick(TEXTS).getBytes(UTF_8);
      case UUID -> new UUID(pick(List.of(Long.MIN_VALUE, -1L, 0L, Long.MAX_VALUE)), -1);
      case ARRAY ->
          Stream.generate(() -> valueOrNull(((Type.ArrayOf) type).element()))
              .limit(random.nextInt(3))
              .toList();
      case MAP -> {
        Map<Object, Object> map = new HashMap<>();
        for (int i = random.nextInt(3); i > 0; i--) {
          map.put(value(((Type.MapOf) type).key()), valueOrNull(((Type.MapOf) type).value()));
        }
        yield map;
      }
      case STRUCT -> row(((Type.Struct) type).fields());
      default -> throw new AssertionError(type);
    };
  }

  private double real() {
    return pick(
        List.of(
            Double.NEGATIVE_INFINITY, -0.1, -0.0, 0.0, Double.MIN_VALUE, 0.1, 3e38, Double.NaN));
  }

  private BigDecimal decimal(Type.Decimal type) {
    BigInteger largest = BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE);
    BigInteger digits =
        pick(
            List.of(
                BigInteger.ZERO,
                BigInteger.ONE,
                BigInteger.valueOf(128),
                BigInteger.TEN.pow(type.precision() - 1).add(BigInteger.ONE),
                largest));
    return new BigDecimal(random.nextBoolean() ? digits : digits.negate(), type.scale());
  }
}
