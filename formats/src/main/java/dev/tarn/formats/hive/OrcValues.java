package dev.tarn.formats.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.ListColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.MapColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.paimon.shade.org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.paimon.shade.org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * ORC's vectors as the values of rows. A column may be wider than its field, and never narrower.
 */
final class OrcValues {
  private static final List<Type> WHOLE = List.of(Type.BYTE, Type.SHORT, Type.INT, Type.LONG);

  private OrcValues() {}

  interface Decoder {
    @Nullable Object read(ColumnVector vector, int row);
  }

  static Decoder decoder(String path, Type type, TypeDescription stored) {
    Decoder present =
        present(path, type, stored)
            .orElseThrow(
                () ->
                    new InvalidArgumentException(
                        "column %s is %s, but is stored as %s".formatted(path, type, stored)));
    return (vector, row) -> {
      int at = vector.isRepeating ? 0 : row;
      return vector.noNulls || !vector.isNull[at] ? present.read(vector, at) : null;
    };
  }

  static int indexOf(String name, List<String> names) {
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }

  private static Optional<Decoder> present(String path, Type type, TypeDescription stored) {
    Type.Kind kind = type.kind();
    return switch (stored.getCategory()) {
      case BOOLEAN -> only(kind == Type.Kind.BOOLEAN, (vector, row) -> number(vector, row) != 0);
      case BYTE -> whole(type, Type.BYTE);
      case SHORT -> whole(type, Type.SHORT);
      case INT -> whole(type, Type.INT);
      case LONG -> whole(type, Type.LONG);
      case FLOAT, DOUBLE ->
          kind == Type.Kind.FLOAT
              ? only(
                  stored.getCategory() == TypeDescription.Category.FLOAT,
                  (vector, row) -> (float) ((DoubleColumnVector) vector).vector[row])
              : only(
                  kind == Type.Kind.DOUBLE,
                  (vector, row) -> ((DoubleColumnVector) vector).vector[row]);
      case DECIMAL ->
          only(
              kind == Type.Kind.DECIMAL,
              (vector, row) ->
                  ((DecimalColumnVector) vector)
                      .vector[row]
                      .getHiveDecimal()
                      .bigDecimalValue()
                      .setScale(((Type.Decimal) type).scale(), RoundingMode.UNNECESSARY));
      case STRING, VARCHAR, CHAR ->
          only(
              kind == Type.Kind.STRING || kind == Type.Kind.VARCHAR || kind == Type.Kind.CHAR,
              (vector, row) -> TextValues.parse(type, new String(bytes(vector, row), UTF_8)));
      case BINARY -> only(kind == Type.Kind.BINARY, OrcValues::bytes);
      case DATE ->
          only(kind == Type.Kind.DATE, (vector, row) -> LocalDate.ofEpochDay(number(vector, row)));
      case TIMESTAMP, TIMESTAMP_INSTANT ->
          kind == Type.Kind.TIMESTAMP
              ? Optional.of(OrcValues::instant)
              : only(
                  kind == Type.Kind.TIMESTAMP_NTZ,
                  (vector, row) -> LocalDateTime.ofInstant(instant(vector, row), ZoneOffset.UTC));
      case LIST ->
          type instanceof Type.ArrayOf array
              ? Optional.of(list(path, array, stored))
              : Optional.empty();
      case MAP ->
          type instanceof Type.MapOf map ? Optional.of(map(path, map, stored)) : Optional.empty();
      case STRUCT ->
          type instanceof Type.Struct struct
              ? Optional.of(struct(path, struct, stored))
              : Optional.empty();
      case UNION -> Optional.empty();
    };
  }

  private static Optional<Decoder> only(boolean fits, Decoder decoder) {
    return fits ? Optional.of(decoder) : Optional.empty();
  }

  private static Optional<Decoder> whole(Type type, Type stored) {
    List<Decoder> decoders =
        List.of(
            (vector, row) -> (byte) number(vector, row),
            (vector, row) -> (short) number(vector, row),
            (vector, row) -> (int) number(vector, row),
            OrcValues::number);
    int width = WHOLE.indexOf(type);
    return width < WHOLE.indexOf(stored) ? Optional.empty() : Optional.of(decoders.get(width));
  }

  private static long number(ColumnVector vector, int row) {
    return ((LongColumnVector) vector).vector[row];
  }

  private static byte[] bytes(ColumnVector vector, int row) {
    BytesColumnVector all = (BytesColumnVector) vector;
    return all.length[row] == 0
        ? new byte[0]
        : Arrays.copyOfRange(all.vector[row], all.start[row], all.start[row] + all.length[row]);
  }

  private static Instant instant(ColumnVector vector, int row) {
    TimestampColumnVector times = (TimestampColumnVector) vector;
    return Instant.ofEpochSecond(Math.floorDiv(times.time[row], 1000), times.nanos[row]);
  }

  private static Decoder list(String path, Type.ArrayOf type, TypeDescription stored) {
    Decoder element = decoder(path + ".element", type.element(), stored.getChildren().get(0));
    return (vector, row) -> {
      ListColumnVector lists = (ListColumnVector) vector;
      return IntStream.range(0, (int) lists.lengths[row])
          .mapToObj(i -> element.read(lists.child, (int) lists.offsets[row] + i))
          .toList();
    };
  }

  private static Decoder map(String path, Type.MapOf type, TypeDescription stored) {
    Decoder key = decoder(path + ".key", type.key(), stored.getChildren().get(0));
    Decoder value = decoder(path + ".value", type.value(), stored.getChildren().get(1));
    return (vector, row) -> {
      MapColumnVector maps = (MapColumnVector) vector;
      Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
      for (int i = (int) maps.offsets[row]; i < maps.offsets[row] + maps.lengths[row]; i++) {
        entries.put(key.read(maps.keys, i), value.read(maps.values, i));
      }
      return entries;
    };
  }

  private static Decoder struct(String path, Type.Struct type, TypeDescription stored) {
    List<Decoder> fields = new ArrayList<>();
    for (Column field : type.fields()) {
      int index = indexOf(field.name(), stored.getFieldNames());
      if (index < 0) {
        fields.add((vector, row) -> null);
      } else {
        Decoder inner =
            decoder(path + "." + field.quotedName(), field.type(), stored.getChildren().get(index));
        fields.add((vector, row) -> inner.read(((StructColumnVector) vector).fields[index], row));
      }
    }
    return (vector, row) -> Row.of(fields.stream().map(field -> field.read(vector, row)).toArray());
  }
}
