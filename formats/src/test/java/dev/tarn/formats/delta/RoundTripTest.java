package dev.tarn.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.rows.Row;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.rows.EpochMicros;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Any schema that Delta can hold, and any rows of it, come back as they went in. */
class RoundTripTest {
  private static final List<Type> SIMPLE =
      List.of(
          Type.BOOLEAN,
          Type.BYTE,
          Type.SHORT,
          Type.INT,
          Type.LONG,
          Type.FLOAT,
          Type.DOUBLE,
          Type.DATE,
          Type.TIMESTAMP,
          Type.TIMESTAMP_NTZ,
          Type.STRING,
          Type.BINARY,
          new Type.Sized(Type.Kind.VARCHAR, 4),
          new Type.Sized(Type.Kind.CHAR, 4));
  private static final List<String> PLAIN_NAMES =
      List.of("a", "B", "key", "element", "é", "a.b", "\"", "`", "char:<");
  private static final List<String> ANY_NAMES = List.of("a", "a b", "x,y", "(=)", "\n", "\\", "😀");
  private static final int[] CHARACTERS = "aZ0 /%=\"\\\né😀".codePoints().toArray();
  private static final long MICROS_TO_YEAR_1 = -62_135_596_800_000_000L;

  private Random random;
  private List<String> names;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rowsSurvive(int seed, @TempDir Path folder) {
    random = new Random(new SplittableRandom(seed).nextLong());
    names = seed % 2 == 0 ? PLAIN_NAMES : ANY_NAMES;
    List<Column> data = fields(3);
    List<Column> columns = new ArrayList<>(data);
    List<String> partitions = new ArrayList<>();
    for (int i = seed % 3; i > 0; i--) {
      Column partition = Column.of(pick(names) + "p" + i, primitive());
      columns.add(random.nextInt(columns.size() + 1), partition);
      partitions.add(partition.name());
    }
    List<Row> rows = Stream.generate(() -> row(columns)).limit(12).toList();
    TestTable table = new TestTable(folder);

    TableDefinition created =
        table
            .create(
                TableDefinition.of("delta", columns).withLayout(Layout.partitionedBy(partitions)))
            .definition();
    table.rows(created, true, new WriteLimits(1 << 20, 1 << 20, 4)).append(rows.iterator());

    assertThat(Columns.shape(created.columns())).isEqualTo(columns);
    assertThat(table.read()).containsExactlyInAnyOrderElementsOf(rows);
  }

  private List<Column> fields(int depth) {
    return IntStream.range(0, 1 + random.nextInt(4))
        .mapToObj(i -> Column.of(pick(names) + i, type(depth)).withNullable(random.nextBoolean()))
        .toList();
  }

  private Type type(int depth) {
    return switch (depth == 0 ? -1 : random.nextInt(6)) {
      case 0 -> new Type.Struct(fields(depth - 1));
      case 1 -> new Type.ArrayOf(Column.NO_ID, type(depth - 1), random.nextBoolean());
      case 2 ->
          new Type.MapOf(
              Column.NO_ID, type(depth - 1), Column.NO_ID, type(depth - 1), random.nextBoolean());
      default -> primitive();
    };
  }

  private Type primitive() {
    int precision = 1 + random.nextInt(Type.Decimal.MAX_PRECISION);
    return random.nextInt(5) == 0
        ? Type.decimal(precision, random.nextInt(precision + 1))
        : pick(SIMPLE);
  }

  private Row row(List<Column> columns) {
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
      case TIMESTAMP -> instant();
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(), ZoneOffset.UTC);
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

  private Instant instant() {
    return EpochMicros.toInstant(random.nextLong(MICROS_TO_YEAR_1, -MICROS_TO_YEAR_1));
  }

  private String text(int length) {
    return new String(
        random.ints(length, 0, CHARACTERS.length).map(i -> CHARACTERS[i]).toArray(), 0, length);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
