package dev.tarn.formats.paimon;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.formats.values.RowCheck;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalMap;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Values, to and from the form that Paimon holds them in. */
final class PaimonValues {
  private static final long NANOS_PER_MILLI = 1_000_000;

  private PaimonValues() {}

  /** Gives a way to copy Paimon's rows, whose memory it reuses. */
  static Function<InternalRow, Row> decoder(RowType type) {
    List<InternalRow.FieldGetter> getters =
        IntStream.range(0, type.getFieldCount())
            .mapToObj(i -> InternalRow.createFieldGetter(type.getTypeAt(i), i))
            .toList();
    List<Conversion> decoders = type.getFieldTypes().stream().map(PaimonValues::decoder).toList();
    return row -> {
      @Nullable Object[] values = new Object[getters.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = decoders.get(i).orNull(getters.get(i).getFieldOrNull(row));
      }
      return Row.of(values);
    };
  }

  /** Gives a way to convert rows that have passed a {@link RowCheck}. */
  static Function<Row, InternalRow> encoder(RowType type) {
    List<Conversion> encoders =
        type.getFields().stream().map(field -> encoder(field.name(), field.type())).toList();
    return row -> {
      GenericRow encoded = new GenericRow(encoders.size());
      for (int i = 0; i < encoders.size(); i++) {
        encoded.setField(i, encoders.get(i).orNull(row.get(i)));
      }
      return encoded;
    };
  }

  static @Nullable Object encode(DataField field, @Nullable Object value) {
    return encoder(field.name(), field.type()).orNull(value);
  }

  private interface Conversion {
    Object convert(Object value);

    default @Nullable Object orNull(@Nullable Object value) {
      return value == null ? null : convert(value);
    }
  }

  private static Conversion decoder(DataType type) {
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> Object::toString;
      case BINARY, VARBINARY -> value -> ((byte[]) value).clone();
      case DECIMAL -> value -> ((Decimal) value).toBigDecimal();
      case DATE -> value -> LocalDate.ofEpochDay((Integer) value);
      case TIME_WITHOUT_TIME_ZONE ->
          value -> LocalTime.ofNanoOfDay((Integer) value * NANOS_PER_MILLI);
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          value -> LocalDateTime.ofInstant(instant(value), ZoneOffset.UTC);
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> PaimonValues::instant;
      case ARRAY -> {
        Function<InternalArray, List<@Nullable Object>> elements =
            elements(((ArrayType) type).getElementType());
        yield value -> elements.apply((InternalArray) value);
      }
      case MAP -> entries((MapType) type);
      case ROW -> {
        Function<InternalRow, Row> fields = decoder((RowType) type);
        yield value -> fields.apply((InternalRow) value);
      }
      default -> value -> value;
    };
  }

  private static Function<InternalArray, List<@Nullable Object>> elements(DataType type) {
    InternalArray.ElementGetter getter = InternalArray.createElementGetter(type);
    Conversion decoder = decoder(type);
    return array -> {
      List<@Nullable Object> values = new ArrayList<>(array.size());
      for (int i = 0; i < array.size(); i++) {
        values.add(decoder.orNull(getter.getElementOrNull(array, i)));
      }
      return values;
    };
  }

  private static Conversion entries(MapType type) {
    Function<InternalArray, List<@Nullable Object>> keys = elements(type.getKeyType());
    Function<InternalArray, List<@Nullable Object>> values = elements(type.getValueType());
    return value -> {
      InternalMap map = (InternalMap) value;
      Iterator<@Nullable Object> items = values.apply(map.valueArray()).iterator();
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      keys.apply(map.keyArray()).forEach(key -> entries.put(key, items.next()));
      return entries;
    };
  }

  private static Instant instant(Object value) {
    Timestamp timestamp = (Timestamp) value;
    return Instant.ofEpochMilli(timestamp.getMillisecond())
        .plusNanos(timestamp.getNanoOfMillisecond());
  }

  private static Conversion encoder(String column, DataType type) {
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> value -> BinaryString.fromString((String) value);
      case DECIMAL ->
          value ->
              Decimal.fromBigDecimal(
                  (BigDecimal) value,
                  ((DecimalType) type).getPrecision(),
                  ((DecimalType) type).getScale());
      case DATE -> value -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIME_WITHOUT_TIME_ZONE -> value -> millis(column, (LocalTime) value);
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          value -> timestamp(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> value -> timestamp((Instant) value);
      case ARRAY -> {
        Conversion element = encoder(column, ((ArrayType) type).getElementType());
        yield value -> new GenericArray(((List<?>) value).stream().map(element::orNull).toArray());
      }
      case MAP -> {
        Conversion key = encoder(column, ((MapType) type).getKeyType());
        Conversion item = encoder(column, ((MapType) type).getValueType());
        yield value -> {
          Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
          ((Map<?, ?>) value).forEach((from, to) -> entries.put(key.orNull(from), item.orNull(to)));
          return new GenericMap(entries);
        };
      }
      case ROW -> {
        Function<Row, InternalRow> fields = encoder((RowType) type);
        yield value -> fields.apply((Row) value);
      }
      default -> value -> value;
    };
  }

  private static Timestamp timestamp(Instant instant) {
    return Timestamp.fromEpochMillis(
        instant.toEpochMilli(), (int) (instant.get(ChronoField.NANO_OF_SECOND) % NANOS_PER_MILLI));
  }

  /** Paimon stores milliseconds, whatever precision a TIME declares. */
  private static int millis(String column, LocalTime time) {
    if (time.toNanoOfDay() % NANOS_PER_MILLI != 0) {
      throw new InvalidArgumentException(
          "column %s cannot hold %s, since Paimon keeps times of day to the millisecond"
              .formatted(column, time));
    }
    return (int) (time.toNanoOfDay() / NANOS_PER_MILLI);
  }
}
