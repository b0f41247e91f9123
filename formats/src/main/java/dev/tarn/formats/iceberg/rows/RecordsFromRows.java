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
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Shows rows as records of Iceberg's internal values, which its writers and transforms take. */
final class RecordsFromRows {
  private RecordsFromRows() {}

  /** A value is converted when it is asked for, so finding a row's partition costs little. */
  static Function<Row, StructLike> of(Types.StructType struct) {
    List<UnaryOperator<Object>> fields =
        struct.fields().stream().map(field -> values(field.type())).toList();
    return row -> new View(row, fields);
  }

  private static UnaryOperator<Object> values(Type type) {
    return switch (type.typeId()) {
      case UNKNOWN, BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL, STRING, UUID -> value -> value;
      case DATE -> value -> Math.toIntExact(((LocalDate) value).toEpochDay());
      case TIME -> value -> ((LocalTime) value).toNanoOfDay() / 1000;
      case TIMESTAMP -> value -> EpochMicros.of(instant(value));
      case TIMESTAMP_NANO -> value -> EpochNanos.of(instant(value));
      // The caller may fill the same array again, while a partition or a bound still holds it.
      case FIXED, BINARY -> value -> ByteBuffer.wrap(((byte[]) value).clone());
      case STRUCT -> {
        Function<Row, StructLike> struct = of(type.asStructType());
        yield value -> struct.apply((Row) value);
      }
      case LIST -> {
        UnaryOperator<Object> elements = values(type.asListType().elementType());
        yield value -> Nested.list(value, elements);
      }
      case MAP -> {
        UnaryOperator<Object> keys = values(type.asMapType().keyType());
        UnaryOperator<Object> values = values(type.asMapType().valueType());
        yield value -> Nested.map(value, keys, values);
      }
      case VARIANT, GEOMETRY, GEOGRAPHY ->
          throw new UnsupportedException("Tarn cannot write values of " + type);
    };
  }

  private static Instant instant(Object value) {
    return value instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) value;
  }

  private record View(Row row, List<UnaryOperator<Object>> fields) implements StructLike {
    @Override
    public int size() {
      return fields.size();
    }

    @Override
    public <T> @Nullable T get(int position, Class<T> kind) {
      return kind.cast(Nested.nullOr(row.get(position), fields.get(position)));
    }

    @Override
    public <T> void set(int position, T value) {
      throw new UnsupportedOperationException("A row cannot be changed.");
    }
  }
}
