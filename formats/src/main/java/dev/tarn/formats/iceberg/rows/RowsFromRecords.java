package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.rows.EpochMicros;
import dev.tarn.formats.rows.EpochNanos;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Makes rows of Iceberg's records, whose dates and times may be counts or objects. */
final class RowsFromRecords {
  private RowsFromRecords() {}

  /**
   * Takes the {@code wanted} fields, by id and at any depth, from records of all that was {@code
   * read}.
   */
  static Function<StructLike, Row> of(Types.StructType read, Types.StructType wanted) {
    List<Types.NestedField> sources =
        wanted.fields().stream().map(field -> read.field(field.fieldId())).toList();
    int[] positions = sources.stream().mapToInt(read.fields()::indexOf).toArray();
    List<UnaryOperator<Object>> fields =
        sources.stream()
            .map(source -> values(source.type(), wanted.field(source.fieldId()).type()))
            .toList();
    return record -> {
      @Nullable Object[] values = new Object[positions.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = Nested.nullOr(record.get(positions[i], Object.class), fields.get(i));
      }
      return Row.of(values);
    };
  }

  /** A partition's value has the type that its column has now, which an old snapshot's may not. */
  private static UnaryOperator<Object> values(Type read, Type wanted) {
    return switch (wanted.typeId()) {
      case UNKNOWN, BOOLEAN, DECIMAL -> value -> value;
      case INTEGER -> value -> Math.toIntExact(((Number) value).longValue());
      case LONG -> value -> ((Number) value).longValue();
      case FLOAT -> value -> ((Number) value).floatValue();
      case DOUBLE -> value -> ((Number) value).doubleValue();
      case STRING -> Object::toString;
      case UUID -> value -> value instanceof UUID ? value : UUIDUtil.convert(bytes(value));
      case FIXED, BINARY -> RowsFromRecords::bytes;
      case DATE -> value -> value instanceof Integer days ? LocalDate.ofEpochDay(days) : value;
      case TIME ->
          value -> value instanceof Long micros ? LocalTime.ofNanoOfDay(micros * 1000) : value;
      case TIMESTAMP ->
          timestamps(EpochMicros::toInstant, ((Types.TimestampType) wanted).shouldAdjustToUTC());
      case TIMESTAMP_NANO ->
          timestamps(EpochNanos::toInstant, ((Types.TimestampNanoType) wanted).shouldAdjustToUTC());
      case STRUCT -> {
        Function<StructLike, Row> struct = of(read.asStructType(), wanted.asStructType());
        yield value -> struct.apply((StructLike) value);
      }
      case LIST -> {
        UnaryOperator<Object> elements =
            values(read.asListType().elementType(), wanted.asListType().elementType());
        yield value -> Nested.list(value, elements);
      }
      case MAP -> {
        UnaryOperator<Object> keys =
            values(read.asMapType().keyType(), wanted.asMapType().keyType());
        UnaryOperator<Object> values =
            values(read.asMapType().valueType(), wanted.asMapType().valueType());
        yield value -> Nested.map(value, keys, values);
      }
      case VARIANT, GEOMETRY, GEOGRAPHY ->
          throw new UnsupportedException("Tarn cannot read values of " + wanted);
    };
  }

  private static UnaryOperator<Object> timestamps(LongFunction<Instant> counted, boolean zoned) {
    return value -> {
      Instant instant = value instanceof Long count ? counted.apply(count) : instant(value);
      return zoned ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    };
  }

  private static Instant instant(Object value) {
    if (value instanceof OffsetDateTime zoned) {
      return zoned.toInstant();
    }
    if (value instanceof LocalDateTime local) {
      return local.toInstant(ZoneOffset.UTC);
    }
    // A date, in a file from before its column was promoted.
    return Instant.EPOCH.plus(
        value instanceof LocalDate date ? date.toEpochDay() : (Integer) value, ChronoUnit.DAYS);
  }

  /** A copy, since all rows of a file share a partition's value or a default. */
  private static byte[] bytes(Object value) {
    return (value instanceof byte[] bytes ? bytes : ByteBuffers.toByteArray((ByteBuffer) value))
        .clone();
  }
}
