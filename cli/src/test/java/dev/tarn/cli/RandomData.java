package dev.tarn.cli;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Columns and rows from a seed, rich in what tends to break. */
final class RandomData {
  private static final List<Type> SCALARS =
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
          Type.decimal(5, 5),
          Type.decimal(6, 3),
          Type.decimal(38, 9));

  private static final List<String> PIECES =
      List.of(
          "a", "Z", "0", " ", ",", "\"", "`", "'", "\n", "\r", "\r\n", "\t", "\\", "é", "東", "😀",
          "null", "<", ";", "#", "=", "|", "\uFEFF", "\033");

  private final Random random;

  private final List<Type> scalars = new ArrayList<>(SCALARS);

  RandomData(long seed) {
    this(seed, "delta");
  }

  /** With the types that a table format has. */
  RandomData(long seed, String format) {
    random = new Random(seed);
    if (format.equals("iceberg")) {
      scalars.removeAll(List.of(Type.BYTE, Type.SHORT));
      scalars.addAll(List.of(Type.TIME, Type.UUID, new Type.Sized(Type.Kind.FIXED, 3)));
    }
    if (format.equals("paimon")) {
      scalars.add(new Type.Temporal(Type.Kind.TIME, 3));
    }
  }

  /** Columns whose types nest at most {@code depth} deep. */
  List<Column> columns(int count, int depth) {
    return IntStream.range(0, count)
        .mapToObj(i -> Column.of(text() + "c" + i, type(depth)).withNullable(nullable()))
        .toList();
  }

  private Type type(int depth) {
    return switch (depth == 0 ? 3 : random.nextInt(7)) {
      case 0 -> new Type.ArrayOf(Column.NO_ID, type(depth - 1), nullable());
      case 1 -> new Type.MapOf(Column.NO_ID, type(0), Column.NO_ID, type(depth - 1), nullable());
      case 2 -> new Type.Struct(columns(1 + random.nextInt(3), depth - 1));
      default -> scalars.get(random.nextInt(scalars.size()));
    };
  }

  /** Delta enforces no NOT NULL inside arrays and maps, so these have none. */
  List<Column> storableColumns(int count) {
    return columns(count, 2).stream().map(RandomData::relax).toList();
  }

  private static Column relax(Column column) {
    // Delta Kernel takes a backslash before an n in a name for a line break, and refuses it.
    return Column.of(column.name().replace("\\n", "n"), relax(column.type()));
  }

  private static Type relax(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return Type.array(relax(array.element()));
    }
    if (type instanceof Type.MapOf map) {
      return Type.map(map.key(), relax(map.value()));
    }
    return type instanceof Type.Struct struct
        ? new Type.Struct(struct.fields().stream().map(RandomData::relax).toList())
        : type;
  }

  /** Each of the format's simple types. */
  List<Type> scalars() {
    return List.copyOf(scalars);
  }

  private boolean nullable() {
    return random.nextInt(4) > 0;
  }

  Row row(List<Column> columns) {
    return Row.of(columns.stream().map(column -> valueOrNull(column.type())).toArray());
  }

  private Object valueOrNull(Type type) {
    return random.nextInt(6) == 0 ? null : value(type);
  }

  Object value(Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) random.nextInt();
      case SHORT -> (short) random.nextInt();
      case INT -> random.nextInt();
      case LONG -> random.nextLong();
      case FLOAT -> random.nextBoolean() ? (float) edge() : Float.intBitsToFloat(random.nextInt());
      case DOUBLE -> random.nextBoolean() ? edge() : Double.longBitsToDouble(random.nextLong());
      case DECIMAL -> decimal((Type.Decimal) type);
      case DATE -> LocalDate.ofEpochDay(random.nextInt(-1_000_000, 4_000_000));
      case TIMESTAMP -> instant();
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(), ZoneOffset.UTC);
      case STRING -> text();
      case BINARY -> bytes(random.nextInt(5));
      case FIXED -> bytes(((Type.Sized) type).length());
      case UUID -> new UUID(random.nextLong(), random.nextLong());
      case TIME ->
          LocalTime.ofInstant(instant(), ZoneOffset.UTC)
              .truncatedTo(type.equals(Type.TIME) ? ChronoUnit.MICROS : ChronoUnit.MILLIS);
      case ARRAY ->
          Stream.generate(() -> valueOrNull(((Type.ArrayOf) type).element()))
              .limit(random.nextInt(3))
              .toList();
      case MAP -> map((Type.MapOf) type);
      case STRUCT -> row(((Type.Struct) type).fields());
      default -> throw new AssertionError(type);
    };
  }

  private double edge() {
    double[] edges = {
      0, -0.0, 0.1, 2e-3, Double.NaN, Double.NEGATIVE_INFINITY, Double.MIN_VALUE, Double.MAX_VALUE
    };
    return edges[random.nextInt(edges.length)];
  }

  private BigDecimal decimal(Type.Decimal type) {
    BigInteger digits = new BigInteger(bytes(1 + random.nextInt(17)));
    return new BigDecimal(digits.remainder(BigInteger.TEN.pow(type.precision())), type.scale());
  }

  private Instant instant() {
    Instant instant = Instant.EPOCH.plus(random.nextLong() >> 5, ChronoUnit.MICROS);
    return random.nextBoolean() ? instant : instant.truncatedTo(ChronoUnit.MINUTES);
  }

  private byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return bytes;
  }

  private Map<Object, Object> map(Type.MapOf type) {
    Map<Row, Object> distinct = new HashMap<>();
    for (int i = random.nextInt(3); i > 0; i--) {
      distinct.put(Row.of(value(type.key())), valueOrNull(type.value()));
    }
    Map<Object, Object> map = new HashMap<>();
    distinct.forEach((key, value) -> map.put(key.get(0), value));
    return map;
  }

  private String text() {
    return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
        .limit(random.nextInt(4))
        .collect(Collectors.joining());
  }
}
