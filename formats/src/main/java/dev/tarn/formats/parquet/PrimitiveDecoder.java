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
import dev.tarn.formats.rows.EpochMicros;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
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
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Turns the values that Parquet stores into those that a {@link Row} holds. */
final class PrimitiveDecoder extends PrimitiveConverter {
  private static final long JULIAN_DAY_OF_EPOCH = 2_440_588;

  private final Consumer<Object> sink;

  private PrimitiveDecoder(Consumer<Object> sink) {
    this.sink = sink;
  }

  static PrimitiveDecoder of(Type type, PrimitiveType stored, Consumer<Object> sink) {
    UnaryOperator<Object> decode = decoding(type, stored).orElseThrow(() -> mismatch(type, stored));
    return new PrimitiveDecoder(value -> sink.accept(decode.apply(value)));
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

  private static Optional<UnaryOperator<Object>> decoding(Type type, PrimitiveType stored) {
    return switch (type.kind()) {
      case BOOLEAN -> from(stored, value -> value, BOOLEAN);
      case BYTE -> from(stored, value -> ((Integer) value).byteValue(), INT32);
      case SHORT -> from(stored, value -> ((Integer) value).shortValue(), INT32);
      case INT -> from(stored, value -> value, INT32);
      case LONG -> from(stored, value -> ((Number) value).longValue(), INT32, INT64);
      case FLOAT -> from(stored, value -> value, FLOAT);
      case DOUBLE -> from(stored, value -> ((Number) value).doubleValue(), INT32, FLOAT, DOUBLE);
      case DECIMAL -> decimals((Type.Decimal) type, stored);
      case DATE -> from(stored, value -> LocalDate.ofEpochDay((Integer) value), INT32);
      case TIMESTAMP -> instants(stored);
      case TIMESTAMP_NTZ -> localTimes(stored);
      case STRING, CHAR, VARCHAR ->
          from(stored, value -> ((Binary) value).toStringUsingUTF8(), BINARY);
      case BINARY ->
          from(stored, value -> ((Binary) value).getBytes(), BINARY, FIXED_LEN_BYTE_ARRAY);
      case NULL,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          TIME,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          FIXED,
          UUID,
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

  private static Optional<UnaryOperator<Object>> from(
      PrimitiveType stored, UnaryOperator<Object> decode, PrimitiveTypeName... accepted) {
    return List.of(accepted).contains(stored.getPrimitiveTypeName())
        ? Optional.of(decode)
        : Optional.empty();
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

  private static Optional<UnaryOperator<Object>> localTimes(PrimitiveType stored) {
    if (LogicalTypeAnnotation.dateType().equals(stored.getLogicalTypeAnnotation())) {
      return Optional.of(value -> LocalDate.ofEpochDay((Integer) value).atStartOfDay());
    }
    return instants(stored)
        .map(
            decode ->
                value -> LocalDateTime.ofInstant((Instant) decode.apply(value), ZoneOffset.UTC));
  }

  /** Nanoseconds are beyond the column's type, and are dropped as Spark drops them. */
  private static Optional<UnaryOperator<Object>> instants(PrimitiveType stored) {
    if (!(stored.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp)) {
      return from(stored, value -> int96((Binary) value), INT96);
    }
    UnaryOperator<Object> decode =
        switch (timestamp.getUnit()) {
          case MILLIS -> value -> Instant.ofEpochMilli((Long) value);
          case MICROS -> value -> EpochMicros.toInstant((Long) value);
          case NANOS -> value -> EpochMicros.toInstant(Math.floorDiv((Long) value, 1000));
        };
    return Optional.of(decode);
  }

  private static Instant int96(Binary value) {
    ByteBuffer bytes = value.toByteBuffer().slice().order(ByteOrder.LITTLE_ENDIAN);
    long nanosOfDay = bytes.getLong();
    long epochDay = bytes.getInt() - JULIAN_DAY_OF_EPOCH;
    return Instant.EPOCH
        .plus(epochDay, ChronoUnit.DAYS)
        .plusNanos(nanosOfDay)
        .truncatedTo(ChronoUnit.MICROS);
  }
}
