package dev.tarn.formats.arrow;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.HalfFloat;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;

/** A type whose values all take the same number of bytes. */
record Scalar(Type type, int width, Decoder decoder) {
  /** In the order of Arrow's {@code TimeUnit}. */
  private static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

  private static final long MILLIS_PER_DAY = 86_400_000;

  interface Decoder {
    Object at(ByteBuffer values, int position);
  }

  Object get(ByteBuffer values, int index) {
    return decoder.at(values, Math.multiplyExact(index, width));
  }

  static Scalar of(Field field, String path) {
    return switch (field.typeType()) {
      case org.apache.arrow.flatbuf.Type.Int ->
          isExtension(field, "arrow.bool8")
              ? counted(Type.BOOLEAN, Byte.BYTES, count -> count != 0)
              : integer((Int) field.type(new Int()));
      case org.apache.arrow.flatbuf.Type.Duration ->
          new Scalar(Type.LONG, Long.BYTES, ByteBuffer::getLong);
      case org.apache.arrow.flatbuf.Type.FloatingPoint ->
          floating((FloatingPoint) field.type(new FloatingPoint()));
      case org.apache.arrow.flatbuf.Type.Decimal ->
          decimal((Decimal) field.type(new Decimal()), path);
      case org.apache.arrow.flatbuf.Type.Date -> date((Date) field.type(new Date()), path);
      case org.apache.arrow.flatbuf.Type.Time -> time((Time) field.type(new Time()));
      case org.apache.arrow.flatbuf.Type.Timestamp ->
          timestamp((Timestamp) field.type(new Timestamp()));
      case org.apache.arrow.flatbuf.Type.FixedSizeBinary -> {
        int width = ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth();
        yield isExtension(field, "arrow.uuid")
            ? new Scalar(Type.UUID, width, Scalar::uuid)
            : new Scalar(Type.BINARY, width, (values, at) -> bytes(values, at, width));
      }
      default -> throw unsupported(path, org.apache.arrow.flatbuf.Type.name(field.typeType()));
    };
  }

  /** An unsigned number is a wider signed one. */
  static Scalar integer(Int stored) {
    int width = stored.bitWidth() / Byte.SIZE;
    boolean signed = stored.isSigned();
    return switch (width) {
      case Byte.BYTES ->
          signed
              ? new Scalar(Type.BYTE, width, ByteBuffer::get)
              : counted(Type.SHORT, width, count -> (short) (count & 0xff));
      case Short.BYTES ->
          signed
              ? new Scalar(Type.SHORT, width, ByteBuffer::getShort)
              : counted(Type.INT, width, count -> (int) (count & 0xffff));
      case Integer.BYTES ->
          signed
              ? new Scalar(Type.INT, width, ByteBuffer::getInt)
              : counted(Type.LONG, width, count -> count & 0xffff_ffffL);
      case Long.BYTES ->
          signed
              ? new Scalar(Type.LONG, width, ByteBuffer::getLong)
              : counted(
                  Type.decimal(20, 0),
                  width,
                  count -> new BigDecimal(Long.toUnsignedString(count)));
      // Polars has integers of 128 bits.
      case 2 * Long.BYTES ->
          new Scalar(
              Type.decimal(Type.Decimal.MAX_PRECISION, 0),
              width,
              (values, at) -> {
                byte[] digits = bigEndian(values, at, width);
                return new BigDecimal(signed ? new BigInteger(digits) : new BigInteger(1, digits));
              });
      default -> throw new IllegalArgumentException();
    };
  }

  private static Scalar floating(FloatingPoint stored) {
    return switch (stored.precision()) {
      case Precision.HALF ->
          counted(Type.FLOAT, Short.BYTES, bits -> HalfFloat.toFloat((short) bits));
      case Precision.SINGLE -> new Scalar(Type.FLOAT, Float.BYTES, ByteBuffer::getFloat);
      default -> new Scalar(Type.DOUBLE, Double.BYTES, ByteBuffer::getDouble);
    };
  }

  private static Scalar decimal(Decimal stored, String path) {
    int width = stored.bitWidth() / Byte.SIZE;
    int storedScale = stored.scale();
    int scale = Math.max(storedScale, 0);
    long precision = Math.max((long) stored.precision() + scale - storedScale, scale);
    if (precision > Type.Decimal.MAX_PRECISION) {
      throw unsupported(path, "Decimal(%s, %s)".formatted(stored.precision(), storedScale));
    }
    return new Scalar(
        Type.decimal((int) precision, scale),
        width,
        (values, at) ->
            new BigDecimal(new BigInteger(bigEndian(values, at, width)), storedScale)
                .setScale(scale));
  }

  private static Scalar date(Date stored, String path) {
    if (stored.unit() == DateUnit.DAY) {
      return counted(Type.DATE, Integer.BYTES, LocalDate::ofEpochDay);
    }
    return counted(
        Type.DATE,
        Long.BYTES,
        millis -> {
          if (millis % MILLIS_PER_DAY != 0) {
            throw new InvalidArgumentException(
                "the date %s in column %s has a time of day; write the column as a timestamp"
                    .formatted(Instant.ofEpochMilli(millis), path));
          }
          return LocalDate.ofEpochDay(millis / MILLIS_PER_DAY);
        });
  }

  private static Scalar time(Time stored) {
    ChronoUnit unit = UNITS.get(stored.unit());
    long nanos = unit.getDuration().toNanos();
    return counted(
        temporal(Type.Kind.TIME, unit),
        stored.bitWidth() / Byte.SIZE,
        count -> LocalTime.ofNanoOfDay(Math.multiplyExact(count, nanos)));
  }

  /** A zone only says how to show an instant, which is stored in UTC. */
  private static Scalar timestamp(Timestamp stored) {
    ChronoUnit unit = UNITS.get(stored.unit());
    return stored.timezone() == null || stored.timezone().isEmpty()
        ? counted(
            temporal(Type.Kind.TIMESTAMP_NTZ, unit),
            Long.BYTES,
            count -> LocalDateTime.ofInstant(Instant.EPOCH.plus(count, unit), ZoneOffset.UTC))
        : counted(
            temporal(Type.Kind.TIMESTAMP, unit),
            Long.BYTES,
            count -> Instant.EPOCH.plus(count, unit));
  }

  private static Type temporal(Type.Kind kind, ChronoUnit unit) {
    return new Type.Temporal(kind, unit == ChronoUnit.NANOS ? 9 : 6);
  }

  private static Scalar counted(Type type, int width, LongFunction<Object> value) {
    return new Scalar(type, width, (values, at) -> value.apply(signed(values, at, width)));
  }

  static long signed(ByteBuffer values, int position, int width) {
    return switch (width) {
      case Byte.BYTES -> values.get(position);
      case Short.BYTES -> values.getShort(position);
      case Integer.BYTES -> values.getInt(position);
      default -> values.getLong(position);
    };
  }

  static byte[] bytes(ByteBuffer values, int position, int length) {
    ByteBuffer value = values.slice(position, length);
    byte[] bytes = new byte[length];
    value.get(bytes);
    return bytes;
  }

  private static byte[] bigEndian(ByteBuffer values, int position, int length) {
    byte[] bytes = bytes(values, position, length);
    for (int i = 0; i < length; i++) {
      bytes[i] = values.get(position + length - 1 - i);
    }
    return bytes;
  }

  private static UUID uuid(ByteBuffer values, int position) {
    return new UUID(
        Long.reverseBytes(values.getLong(position)),
        Long.reverseBytes(values.getLong(position + Long.BYTES)));
  }

  private static boolean isExtension(Field field, String name) {
    return IntStream.range(0, field.customMetadataLength())
        .mapToObj(field::customMetadata)
        .anyMatch(
            entry -> "ARROW:extension:name".equals(entry.key()) && name.equals(entry.value()));
  }

  private static UnsupportedException unsupported(String path, String type) {
    return new UnsupportedException(
        "column %s has Arrow's type %s, which no table holds; cast it, or write the file without it"
            .formatted(path, type));
  }
}
