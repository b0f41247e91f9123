package dev.tarn.formats.parquet;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT96;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.EpochMicros;
import dev.tarn.formats.values.EpochNanos;
import dev.tarn.formats.values.HalfFloat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Turns the values that Parquet stores into those that a {@link Row} holds. */
final class PrimitiveDecoder extends PrimitiveConverter {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;
  private static final long MICROS_PER_DAY = 86_400_000_000L;

  private final Consumer<Object> sink;

  private PrimitiveDecoder(Consumer<Object> sink) {
    this.sink = sink;
  }

  static PrimitiveDecoder of(
      Type type, PrimitiveType stored, LegacyCalendar calendar, Consumer<Object> sink) {
    UnaryOperator<Object> decode =
        decoding(type, stored, calendar).orElseThrow(() -> mismatch(type, stored));
    return new PrimitiveDecoder(value -> sink.accept(decode.apply(value)));
  }

  /** One value, such as a bound. */
  static Object decode(Type type, PrimitiveType stored, Object value) {
    return decoding(type, stored, LegacyCalendar.UNUSED)
        .orElseThrow(() -> mismatch(type, stored))
        .apply(value);
  }

  static PrimitiveDecoder ignoring() {
    return new PrimitiveDecoder(value -> {});
  }

  static StorageException mismatch(Type type, org.apache.parquet.schema.Type stored) {
    return new StorageException("the field '%s' cannot be read as %s".formatted(stored, type));
  }

  @Override
  public void addBoolean(boolean value) {
    sink.accept(value);
  }

  @Override
  public void addInt(int value) {
    sink.accept(value);
  }

  @Override
  public void addLong(long value) {
    sink.accept(value);
  }

  @Override
  public void addFloat(float value) {
    sink.accept(value);
  }

  @Override
  public void addDouble(double value) {
    sink.accept(value);
  }

  @Override
  public void addBinary(Binary value) {
    sink.accept(value);
  }

  private static Optional<UnaryOperator<Object>> decoding(
      Type type, PrimitiveType stored, LegacyCalendar calendar) {
    if (LogicalTypeAnnotation.unknownType().equals(stored.getLogicalTypeAnnotation())) {
      // Such a field has no values, and so fits any column.
      return Optional.of(value -> value);
    }
    if (stored.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer
        && !integer.isSigned()) {
      return unsigned(type, integer.getBitWidth());
    }
    if (!meansTheSame(type, stored.getLogicalTypeAnnotation())) {
      return Optional.empty();
    }
    return switch (type.kind()) {
      case BOOLEAN -> from(stored, value -> value, BOOLEAN);
      case BYTE -> from(stored, value -> exact(value, ((Integer) value).byteValue(), type), INT32);
      case SHORT ->
          from(stored, value -> exact(value, ((Integer) value).shortValue(), type), INT32);
      case INT -> from(stored, value -> value, INT32);
      case LONG -> from(stored, value -> ((Number) value).longValue(), INT32, INT64);
      case FLOAT ->
          LogicalTypeAnnotation.float16Type().equals(stored.getLogicalTypeAnnotation())
              ? Optional.of(value -> HalfFloat.toFloat(((Binary) value).get2BytesLittleEndian()))
              : from(stored, value -> value, FLOAT);
      case DOUBLE -> from(stored, value -> ((Number) value).doubleValue(), INT32, FLOAT, DOUBLE);
      case DECIMAL -> decimals((Type.Decimal) type, stored);
      case DATE ->
          from(stored, value -> calendar.date(LocalDate.ofEpochDay((Integer) value)), INT32);
      case TIME -> times(type, stored);
      case TIMESTAMP -> instants(type, stored, calendar);
      case TIMESTAMP_NTZ -> localTimes(type, stored, calendar);
      case STRING, CHAR, VARCHAR ->
          from(stored, value -> ((Binary) value).toStringUsingUTF8(), BINARY);
      case BINARY ->
          from(stored, value -> ((Binary) value).getBytes(), BINARY, FIXED_LEN_BYTE_ARRAY);
      case FIXED ->
          from(stored, value -> ((Binary) value).getBytes(), FIXED_LEN_BYTE_ARRAY)
              .filter(decode -> stored.getTypeLength() == ((Type.Sized) type).length());
      case UUID ->
          from(stored, value -> uuid((Binary) value), FIXED_LEN_BYTE_ARRAY)
              .filter(decode -> stored.getTypeLength() == 2 * Long.BYTES);
      case NULL,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          ARRAY,
          MAP,
          STRUCT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          Optional.empty();
    };
  }

  /** The number that stands for a decimal, a date or a time is not a value of any other type. */
  private static boolean meansTheSame(Type type, @Nullable LogicalTypeAnnotation meaning) {
    if (meaning instanceof DecimalLogicalTypeAnnotation) {
      return type.kind() == Type.Kind.DECIMAL;
    }
    if (LogicalTypeAnnotation.dateType().equals(meaning)) {
      return type.kind() == Type.Kind.DATE || type.kind() == Type.Kind.TIMESTAMP_NTZ;
    }
    if (meaning instanceof TimeLogicalTypeAnnotation
        || meaning instanceof TimestampLogicalTypeAnnotation) {
      return type instanceof Type.Temporal;
    }
    return type.kind() != Type.Kind.DATE;
  }

  private static Optional<UnaryOperator<Object>> from(
      PrimitiveType stored, UnaryOperator<Object> decode, PrimitiveTypeName... accepted) {
    return List.of(accepted).contains(stored.getPrimitiveTypeName())
        ? Optional.of(decode)
        : Optional.empty();
  }

  private static Number exact(Object stored, Number narrowed, Type type) {
    if (narrowed.longValue() != ((Number) stored).longValue()) {
      throw new StorageException("the value %s does not fit %s".formatted(stored, type));
    }
    return narrowed;
  }

  /** Unsigned numbers are stored as signed ones of the same bits, and read as any wider type. */
  private static Optional<UnaryOperator<Object>> unsigned(Type type, int bits) {
    if (type instanceof Type.Decimal decimal) {
      return Optional.of(
          value ->
              new BigDecimal(
                      value instanceof Long wide
                          ? Long.toUnsignedString(wide)
                          : Integer.toUnsignedString((Integer) value))
                  .setScale(decimal.scale(), RoundingMode.UNNECESSARY));
    }
    if (type.equals(Type.LONG) && bits < Long.SIZE) {
      return Optional.of(value -> Integer.toUnsignedLong((Integer) value));
    }
    if (type.equals(Type.DOUBLE) && bits < Long.SIZE) {
      return Optional.of(value -> (double) Integer.toUnsignedLong((Integer) value));
    }
    if (type.equals(Type.INT) && bits < Integer.SIZE) {
      return Optional.of(value -> value);
    }
    if (type.equals(Type.SHORT) && bits < Short.SIZE) {
      return Optional.of(value -> ((Integer) value).shortValue());
    }
    // Some writers declare the signed type of the same width, which holds the small values.
    return switch (type.kind() + "/" + bits) {
      case "BYTE/8" -> Optional.of(value -> exact(value, ((Integer) value).byteValue(), type));
      case "SHORT/16" -> Optional.of(value -> exact(value, ((Integer) value).shortValue(), type));
      case "INT/32", "LONG/64" -> Optional.of(value -> belowSignBit((Number) value, type));
      default -> Optional.empty();
    };
  }

  private static Number belowSignBit(Number unsigned, Type type) {
    if (unsigned.longValue() < 0) {
      throw new StorageException("an unsigned value is too large for " + type);
    }
    return unsigned;
  }

  private static UUID uuid(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().slice();
    return new UUID(bytes.getLong(), bytes.getLong());
  }

  private static Optional<UnaryOperator<Object>> decimals(Type.Decimal type, PrimitiveType stored) {
    if (!(stored.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation decimal)) {
      return from(stored, value -> decimal(value, 0, type), INT32, INT64);
    }
    return decimal.getScale() <= type.scale()
        ? Optional.of(value -> decimal(value, decimal.getScale(), type))
        : Optional.empty();
  }

  private static BigDecimal decimal(Object unscaled, int scale, Type.Decimal type) {
    BigDecimal number =
        unscaled instanceof Binary bytes
            ? new BigDecimal(new BigInteger(bytes.getBytes()), scale)
            : BigDecimal.valueOf(((Number) unscaled).longValue(), scale);
    return number.setScale(type.scale(), RoundingMode.UNNECESSARY);
  }

  private static Optional<UnaryOperator<Object>> times(Type type, PrimitiveType stored) {
    if (!(stored.getLogicalTypeAnnotation() instanceof TimeLogicalTypeAnnotation time)) {
      return Optional.empty();
    }
    long unit =
        switch (time.getUnit()) {
          case MILLIS -> 1_000_000;
          case MICROS -> 1000;
          case NANOS -> 1;
        };
    ChronoUnit kept = finest(type);
    return Optional.of(
        value -> LocalTime.ofNanoOfDay(((Number) value).longValue() * unit).truncatedTo(kept));
  }

  private static Optional<UnaryOperator<Object>> localTimes(
      Type type, PrimitiveType stored, LegacyCalendar calendar) {
    if (LogicalTypeAnnotation.dateType().equals(stored.getLogicalTypeAnnotation())) {
      return Optional.of(
          value -> calendar.date(LocalDate.ofEpochDay((Integer) value)).atStartOfDay());
    }
    return instants(type, stored, calendar)
        .map(
            decode ->
                value -> LocalDateTime.ofInstant((Instant) decode.apply(value), ZoneOffset.UTC));
  }

  /** Nanoseconds that are beyond the column's type are dropped, as Spark drops them. */
  private static ChronoUnit finest(Type type) {
    return EpochNanos.neededBy(type) ? ChronoUnit.NANOS : ChronoUnit.MICROS;
  }

  private static Optional<UnaryOperator<Object>> instants(
      Type type, PrimitiveType stored, LegacyCalendar calendar) {
    ChronoUnit kept = finest(type);
    if (!(stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp)) {
      return from(stored, value -> calendar.int96(int96((Binary) value)).truncatedTo(kept), INT96);
    }
    // Spark has never stored a timestamp without a zone in its legacy calendar.
    LegacyCalendar used = timestamp.isAdjustedToUTC() ? calendar : LegacyCalendar.UNUSED;
    UnaryOperator<Object> decode =
        switch (timestamp.getUnit()) {
          case MILLIS -> value -> used.timestamp(Instant.ofEpochMilli((Long) value));
          case MICROS -> value -> used.timestamp(EpochMicros.toInstant((Long) value));
          case NANOS -> value -> EpochNanos.toInstant((Long) value).truncatedTo(kept);
        };
    return Optional.of(decode);
  }

  static Instant int96(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
    long nanosOfDay = bytes.getLong();
    long epochDay = bytes.getInt() - JULIAN_DAY_OF_EPOCH;
    // Spark's count of microseconds overflows for the farthest years, and this overflows back.
    long micros = epochDay * MICROS_PER_DAY + Math.floorDiv(nanosOfDay, 1000);
    return EpochMicros.toInstant(micros).plusNanos(Math.floorMod(nanosOfDay, 1000));
  }
}
