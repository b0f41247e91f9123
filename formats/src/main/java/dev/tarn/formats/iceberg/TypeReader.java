package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Iceberg's types as Tarn's. */
public final class TypeReader {
  private static final int NANOSECONDS = 9;

  private TypeReader() {}

  public static List<Column> columns(Types.StructType struct) {
    return struct.fields().stream()
        .map(
            field ->
                new Column(
                    field.fieldId(),
                    field.name(),
                    type(field.type()),
                    field.isOptional(),
                    field.doc(),
                    defaultOf(field),
                    false,
                    Map.of()))
        .toList();
  }

  static Type type(org.apache.iceberg.types.Type type) {
    return switch (type.typeId()) {
      case UNKNOWN -> Type.NULL;
      case BOOLEAN -> Type.BOOLEAN;
      case INTEGER -> Type.INT;
      case LONG -> Type.LONG;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case DECIMAL -> decimal((Types.DecimalType) type);
      case DATE -> Type.DATE;
      case TIME -> Type.TIME;
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC() ? Type.TIMESTAMP : Type.TIMESTAMP_NTZ;
      case TIMESTAMP_NANO ->
          new Type.Temporal(
              ((Types.TimestampNanoType) type).shouldAdjustToUTC()
                  ? Type.Kind.TIMESTAMP
                  : Type.Kind.TIMESTAMP_NTZ,
              NANOSECONDS);
      case STRING -> Type.STRING;
      case UUID -> Type.UUID;
      case FIXED -> new Type.Sized(Type.Kind.FIXED, ((Types.FixedType) type).length());
      case BINARY -> Type.BINARY;
      case VARIANT -> Type.VARIANT;
      case GEOMETRY, GEOGRAPHY -> new Type.Opaque(Type.Kind.EXTERNAL, type.toString());
      case STRUCT -> new Type.Struct(columns(type.asStructType()));
      case LIST -> {
        Types.ListType list = type.asListType();
        yield new Type.ArrayOf(
            list.elementId(), type(list.elementType()), list.isElementOptional());
      }
      case MAP -> {
        Types.MapType map = type.asMapType();
        yield new Type.MapOf(
            map.keyId(),
            type(map.keyType()),
            map.valueId(),
            type(map.valueType()),
            map.isValueOptional());
      }
    };
  }

  /** Iceberg allows a scale that is negative or above the precision. */
  private static Type decimal(Types.DecimalType decimal) {
    return decimal.precision() < 1 || decimal.scale() < 0 || decimal.scale() > decimal.precision()
        ? new Type.Opaque(Type.Kind.EXTERNAL, decimal.toString())
        : Type.decimal(decimal.precision(), decimal.scale());
  }

  private static @Nullable Expression defaultOf(Types.NestedField field) {
    if (field.writeDefault() == null) {
      return null;
    }
    String json = SingleValueParser.toJson(field.type(), field.writeDefault());
    return new Expression.Literal(
        type(field.type()),
        json.startsWith("\"") ? Json.parse(json.getBytes(UTF_8), "A default").asText() : json);
  }
}
