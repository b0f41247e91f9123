package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.values.EpochMicros;
import dev.tarn.formats.values.EpochNanos;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.LongFunction;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Values, to and from the forms that Iceberg's library holds them in. */
final class IcebergValues {
  private IcebergValues() {}

  /** A value without parts, as transforms, bounds and filters take it. */
  static Object internal(Type type, Object value) {
    return switch (type.typeId()) {
      case UNKNOWN, BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, STRING, UUID -> value;
      case DATE -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIME -> ((LocalTime) value).toNanoOfDay() / 1000;
      case TIMESTAMP -> EpochMicros.of(instant(value));
      case TIMESTAMP_NANO -> EpochNanos.of(instant(value));
      // The caller may fill the same array again, while a partition or a bound still holds it.
      case FIXED, BINARY -> ByteBuffer.wrap(((byte[]) value).clone());
      case STRUCT, LIST, MAP, VARIANT, GEOMETRY, GEOGRAPHY ->
          throw new UnsupportedException("Tarn cannot compare values of " + type);
    };
  }

  /**
   * A value as a row holds it. Dates and times may come as counts or as objects, and a partition's
   * value in the type that its column has now, which an old snapshot's may not.
   */
  static @Nullable Object external(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case UNKNOWN, BOOLEAN, DECIMAL -> value;
      case INTEGER -> Math.toIntExact(((Number) value).longValue());
      case LONG -> ((Number) value).longValue();
      case FLOAT -> ((Number) value).floatValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case STRING -> value.toString();
      case UUID -> value instanceof UUID ? value : UUIDUtil.convert(bytes(value));
      case FIXED, BINARY -> bytes(value);
      case DATE -> value instanceof Integer days ? LocalDate.ofEpochDay(days) : value;
      case TIME -> value instanceof Long micros ? LocalTime.ofNanoOfDay(micros * 1000) : value;
      case TIMESTAMP ->
          timestamp(
              value, EpochMicros::toInstant, ((Types.TimestampType) type).shouldAdjustToUTC());
      case TIMESTAMP_NANO ->
          timestamp(
              value, EpochNanos::toInstant, ((Types.TimestampNanoType) type).shouldAdjustToUTC());
      case STRUCT -> row(type.asStructType(), (StructLike) value);
      case LIST ->
          ((Collection<?>) value)
              .stream().map(element -> external(type.asListType().elementType(), element)).toList();
      case MAP -> map(type.asMapType(), (Map<?, ?>) value);
      case VARIANT, GEOMETRY, GEOGRAPHY ->
          throw new UnsupportedException("Tarn cannot read values of " + type);
    };
  }

  static Row row(Types.StructType type, StructLike record) {
    @Nullable Object[] values = new Object[type.fields().size()];
    Arrays.setAll(values, i -> external(type.fields().get(i).type(), record.get(i, Object.class)));
    return Row.of(values);
  }

  private static Map<@Nullable Object, @Nullable Object> map(Types.MapType type, Map<?, ?> map) {
    Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
    map.forEach(
        (key, value) ->
            converted.put(external(type.keyType(), key), external(type.valueType(), value)));
    return converted;
  }

  private static Object timestamp(Object value, LongFunction<Instant> counted, boolean zoned) {
    Instant instant = value instanceof Long count ? counted.apply(count) : instant(value);
    return zoned ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
  }

  private static Instant instant(Object value) {
    if (value instanceof Instant || value instanceof OffsetDateTime) {
      return Instant.from((TemporalAccessor) value);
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
