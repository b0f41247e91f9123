package dev.tarn.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.MICROS;
import static org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit.NANOS;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.values.EpochMicros;
import dev.tarn.formats.values.EpochNanos;
import dev.tarn.formats.values.RowCheck;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/**
 * How one field is stored: its Parquet type, and the way to write a value of it. The values have
 * passed a {@link RowCheck}.
 */
record FieldEncoder(
    org.apache.parquet.schema.Type stored, BiConsumer<RecordConsumer, Object> writer) {
  private static final int MAX_INT_DIGITS = 9;
  private static final int MAX_LONG_DIGITS = 18;
  private static final int UUID_BYTES = 16;

  static List<FieldEncoder> of(List<Column> columns) {
    return columns.stream()
        .map(column -> of(column.name(), column.id(), column.type(), column.nullable()))
        .toList();
  }

  static List<org.apache.parquet.schema.Type> storedTypes(List<FieldEncoder> fields) {
    return fields.stream().map(FieldEncoder::stored).toList();
  }

  static void writeFields(List<FieldEncoder> fields, RecordConsumer out, Row row) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).write(out, i, row.get(i));
    }
  }

  private void write(RecordConsumer out, int position, @Nullable Object value) {
    if (value != null) {
      out.startField(stored.getName(), position);
      writer.accept(out, value);
      out.endField(stored.getName(), position);
    }
  }

  private static FieldEncoder of(String name, int id, Type type, boolean nullable) {
    FieldEncoder encoder =
        of(new Slot(name, nullable ? Repetition.OPTIONAL : Repetition.REQUIRED), type);
    return id == Column.NO_ID
        ? encoder
        : new FieldEncoder(encoder.stored.withId(id), encoder.writer);
  }

  private static FieldEncoder of(Slot slot, Type type) {
    return switch (type.kind()) {
      case BOOLEAN ->
          slot.primitive(
              PrimitiveTypeName.BOOLEAN, null, (out, value) -> out.addBoolean((Boolean) value));
      case BYTE -> slot.int32(LogicalTypeAnnotation.intType(8, true), value -> (Byte) value);
      case SHORT -> slot.int32(LogicalTypeAnnotation.intType(16, true), value -> (Short) value);
      case INT -> slot.int32(null, value -> (Integer) value);
      case LONG -> slot.int64(null, value -> (Long) value);
      case FLOAT ->
          slot.primitive(
              PrimitiveTypeName.FLOAT, null, (out, value) -> out.addFloat((Float) value));
      case DOUBLE ->
          slot.primitive(
              PrimitiveTypeName.DOUBLE, null, (out, value) -> out.addDouble((Double) value));
      case DECIMAL -> decimal(slot, (Type.Decimal) type);
      case DATE ->
          slot.int32(
              LogicalTypeAnnotation.dateType(),
              value -> Math.toIntExact(((LocalDate) value).toEpochDay()));
      case TIME -> time(slot, type);
      case TIMESTAMP -> timestamp(slot, type, value -> (Instant) value);
      case TIMESTAMP_NTZ ->
          timestamp(slot, type, value -> ((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case STRING, CHAR, VARCHAR ->
          slot.primitive(
              PrimitiveTypeName.BINARY,
              LogicalTypeAnnotation.stringType(),
              (out, value) ->
                  out.addBinary(Binary.fromConstantByteArray(((String) value).getBytes(UTF_8))));
      // The caller may fill the same array again for the next row.
      case BINARY ->
          slot.primitive(
              PrimitiveTypeName.BINARY,
              null,
              (out, value) -> out.addBinary(Binary.fromReusedByteArray((byte[]) value)));
      case FIXED ->
          slot.fixed(
              ((Type.Sized) type).length(),
              null,
              value -> Binary.fromReusedByteArray((byte[]) value));
      case UUID ->
          slot.fixed(UUID_BYTES, LogicalTypeAnnotation.uuidType(), value -> bytes((UUID) value));
      case NULL ->
          slot.primitive(
              PrimitiveTypeName.INT32, LogicalTypeAnnotation.unknownType(), (out, value) -> {});
      case ARRAY -> array(slot, (Type.ArrayOf) type);
      case MAP -> map(slot, (Type.MapOf) type);
      case STRUCT -> struct(slot, (Type.Struct) type);
      case UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          VARIANT,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw new UnsupportedException(
              "column %s is %s, which Tarn cannot write to Parquet".formatted(slot.name(), type));
    };
  }

  private static FieldEncoder time(Slot slot, Type type) {
    boolean nanos = EpochNanos.neededBy(type);
    return slot.int64(
        LogicalTypeAnnotation.timeType(false, nanos ? NANOS : MICROS),
        value -> ((LocalTime) value).toNanoOfDay() / (nanos ? 1 : 1000));
  }

  private static FieldEncoder timestamp(Slot slot, Type type, Function<Object, Instant> instant) {
    boolean nanos = EpochNanos.neededBy(type);
    return slot.int64(
        LogicalTypeAnnotation.timestampType(
            type.kind() == Type.Kind.TIMESTAMP, nanos ? NANOS : MICROS),
        value ->
            nanos ? EpochNanos.of(instant.apply(value)) : EpochMicros.of(instant.apply(value)));
  }

  private static Binary bytes(UUID uuid) {
    return Binary.fromConstantByteArray(
        ByteBuffer.allocate(UUID_BYTES)
            .putLong(uuid.getMostSignificantBits())
            .putLong(uuid.getLeastSignificantBits())
            .array());
  }

  private static FieldEncoder decimal(Slot slot, Type.Decimal type) {
    LogicalTypeAnnotation meaning =
        LogicalTypeAnnotation.decimalType(type.scale(), type.precision());
    if (type.precision() <= MAX_INT_DIGITS) {
      return slot.int32(meaning, value -> ((BigDecimal) value).unscaledValue().intValueExact());
    }
    if (type.precision() <= MAX_LONG_DIGITS) {
      return slot.int64(meaning, value -> ((BigDecimal) value).unscaledValue().longValueExact());
    }
    int length = BigInteger.TEN.pow(type.precision()).bitLength() / Byte.SIZE + 1;
    return slot.fixed(
        length, meaning, value -> signExtended(((BigDecimal) value).unscaledValue(), length));
  }

  private static Binary signExtended(BigInteger number, int length) {
    byte[] digits = number.toByteArray();
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(digits, 0, bytes, length - digits.length, digits.length);
    return Binary.fromConstantByteArray(bytes);
  }

  private static FieldEncoder struct(Slot slot, Type.Struct type) {
    List<FieldEncoder> fields = of(type.fields());
    return new FieldEncoder(
        new GroupType(slot.repetition(), slot.name(), storedTypes(fields)),
        (out, value) -> {
          out.startGroup();
          writeFields(fields, out, (Row) value);
          out.endGroup();
        });
  }

  private static FieldEncoder array(Slot slot, Type.ArrayOf type) {
    FieldEncoder element = of("element", type.elementId(), type.element(), type.containsNull());
    return slot.repeated(
        LogicalTypeAnnotation.listType(),
        new GroupType(Repetition.REPEATED, "list", element.stored),
        value -> (List<?>) value,
        (out, item) -> element.write(out, 0, item));
  }

  private static FieldEncoder map(Slot slot, Type.MapOf type) {
    FieldEncoder keys = of("key", type.keyId(), type.key(), false);
    FieldEncoder values = of("value", type.valueId(), type.value(), type.valueContainsNull());
    return slot.repeated(
        LogicalTypeAnnotation.mapType(),
        new GroupType(Repetition.REPEATED, "key_value", keys.stored, values.stored),
        value -> ((Map<?, ?>) value).entrySet(),
        (out, item) -> {
          Map.Entry<?, ?> entry = (Map.Entry<?, ?>) item;
          keys.write(out, 0, entry.getKey());
          values.write(out, 1, entry.getValue());
        });
  }

  /** A field that is yet to be given its type. */
  private record Slot(String name, Repetition repetition) {
    FieldEncoder int32(@Nullable LogicalTypeAnnotation meaning, ToIntFunction<Object> number) {
      return primitive(
          PrimitiveTypeName.INT32,
          meaning,
          (out, value) -> out.addInteger(number.applyAsInt(value)));
    }

    FieldEncoder int64(@Nullable LogicalTypeAnnotation meaning, ToLongFunction<Object> number) {
      return primitive(
          PrimitiveTypeName.INT64, meaning, (out, value) -> out.addLong(number.applyAsLong(value)));
    }

    FieldEncoder primitive(
        PrimitiveTypeName type,
        @Nullable LogicalTypeAnnotation meaning,
        BiConsumer<RecordConsumer, Object> writer) {
      return new FieldEncoder(Types.primitive(type, repetition).as(meaning).named(name), writer);
    }

    FieldEncoder fixed(
        int length, @Nullable LogicalTypeAnnotation meaning, Function<Object, Binary> bytes) {
      return new FieldEncoder(
          Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
              .length(length)
              .as(meaning)
              .named(name),
          (out, value) -> out.addBinary(bytes.apply(value)));
    }

    FieldEncoder repeated(
        LogicalTypeAnnotation meaning,
        GroupType item,
        Function<Object, Collection<?>> itemsOf,
        BiConsumer<RecordConsumer, Object> itemWriter) {
      return new FieldEncoder(
          Types.buildGroup(repetition).as(meaning).addField(item).named(name),
          (out, value) -> {
            Collection<?> items = itemsOf.apply(value);
            out.startGroup();
            if (!items.isEmpty()) {
              out.startField(item.getName(), 0);
              for (Object next : items) {
                out.startGroup();
                itemWriter.accept(out, next);
                out.endGroup();
              }
              out.endField(item.getName(), 0);
            }
            out.endGroup();
          });
    }
  }
}
