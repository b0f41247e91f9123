package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.api.type.Type.ArrayOf;
import dev.tarn.api.type.Type.Decimal;
import dev.tarn.api.type.Type.Kind;
import dev.tarn.api.type.Type.MapOf;
import dev.tarn.api.type.Type.Sized;
import dev.tarn.api.type.Type.Struct;
import dev.tarn.api.type.Type.Temporal;
import dev.tarn.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Tarn's types as Iceberg's, numbered afresh. What would not mean the same is refused by name. */
final class TypeWriter {
  private static final int VERSION_WITH_DEFAULTS = 3;

  private final int formatVersion;
  private final boolean widens;
  private int lastId;

  private TypeWriter(int formatVersion, boolean widens) {
    this.formatVersion = formatVersion;
    this.widens = widens;
  }

  static TypeWriter forTable(int formatVersion) {
    return new TypeWriter(formatVersion, false);
  }

  /** Nothing is written to a view, so a type that holds all of a column's values will do. */
  static TypeWriter forView() {
    return new TypeWriter(VERSION_WITH_DEFAULTS, true);
  }

  Schema schema(List<Column> columns) {
    return new Schema(fields(columns, ""));
  }

  Types.NestedField field(Column column, String path) {
    Type type = type(column.type(), path);
    Types.NestedField.Builder field =
        Types.NestedField.builder()
            .withId(++lastId)
            .withName(column.name())
            .ofType(type)
            .isOptional(column.nullable())
            .withDoc(column.comment());
    if (widens) {
      return field.build();
    }
    if (column.autoIncrement()) {
      throw refusal(path, "it has no auto-increment");
    }
    if (type.typeId() == Type.TypeID.UNKNOWN && !column.nullable()) {
      throw refusal(path, "a column of nulls must be nullable");
    }
    return field.withWriteDefault(defaultValue(column.defaultValue(), type, path)).build();
  }

  Type type(dev.tarn.api.type.Type type, String path) {
    return switch (type.kind()) {
      case NULL -> sinceVersion3(Types.UnknownType.get(), type, path);
      case BOOLEAN -> Types.BooleanType.get();
      case INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(((Decimal) type).precision(), ((Decimal) type).scale());
      case DATE -> Types.DateType.get();
      case TIME, TIMESTAMP, TIMESTAMP_NTZ -> temporal((Temporal) type, path);
      case STRING -> Types.StringType.get();
      case BINARY -> Types.BinaryType.get();
      case FIXED -> Types.FixedType.ofLength(((Sized) type).length());
      case UUID -> Types.UUIDType.get();
      case VARIANT -> sinceVersion3(Types.VariantType.get(), type, path);
      case BYTE, SHORT, UNSIGNED_BYTE, UNSIGNED_SHORT -> wider(type, Types.IntegerType.get(), path);
      case UNSIGNED_INT -> wider(type, Types.LongType.get(), path);
      case UNSIGNED_LONG -> wider(type, Types.DecimalType.of(20, 0), path);
      case CHAR, VARCHAR -> wider(type, Types.StringType.get(), path);
      case STRUCT -> Types.StructType.of(fields(((Struct) type).fields(), path + "."));
      case ARRAY -> list((ArrayOf) type, path);
      case MAP -> map((MapOf) type, path);
      case EXTERNAL -> sinceVersion3(spatial(type.toString(), path), type, path);
      case INTERVAL_YEAR, INTERVAL_DAY, UNION, UNPARSED ->
          throw refusal(path, "it has no type " + type);
    };
  }

  /** A default as a value of {@code type}; null for none, which is also what NULL comes to. */
  @Nullable Literal<?> defaultValue(@Nullable Expression value, Type type, String path) {
    if (value != null && !(value instanceof Expression.Literal)) {
      throw refusal(path, "a default must be a constant, not " + value);
    }
    String text = value == null ? null : ((Expression.Literal) value).value();
    if (text == null) {
      return null;
    }
    if (formatVersion < VERSION_WITH_DEFAULTS) {
      throw refusal(path, "a default needs the property format-version=3");
    }
    try {
      Object parsed = SingleValueParser.fromJson(type, json(text, type));
      return type.typeId() == Type.TypeID.TIMESTAMP_NANO
          ? Expressions.nanos((Long) parsed)
          : Expressions.lit(parsed);
    } catch (RuntimeException e) {
      throw new InvalidArgumentException(
          "The default '%s' of the column '%s' is not a %s."
              .formatted(text, path, TypeReader.type(type)),
          e);
    }
  }

  private static JsonNode json(String text, Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG ->
          Json.parse(text.toLowerCase(Locale.ROOT).getBytes(UTF_8), "It");
      case FLOAT, DOUBLE -> Json.object().numberNode(Double.parseDouble(text));
      case DECIMAL ->
          TextNode.valueOf(
              new BigDecimal(text).setScale(((Types.DecimalType) type).scale()).toPlainString());
      default -> TextNode.valueOf(text);
    };
  }

  private List<Types.NestedField> fields(List<Column> columns, String prefix) {
    return columns.stream().map(column -> field(column, prefix + column.name())).toList();
  }

  private Type list(ArrayOf array, String path) {
    Type element = type(array.element(), path + ".element");
    return array.containsNull()
        ? Types.ListType.ofOptional(++lastId, element)
        : Types.ListType.ofRequired(++lastId, element);
  }

  private Type map(MapOf map, String path) {
    Type key = type(map.key(), path + ".key");
    Type value = type(map.value(), path + ".value");
    int keyId = ++lastId;
    int valueId = ++lastId;
    return map.valueContainsNull()
        ? Types.MapType.ofOptional(keyId, valueId, key, value)
        : Types.MapType.ofRequired(keyId, valueId, key, value);
  }

  private Type temporal(Temporal type, String path) {
    boolean nanos = type.precision() > 6;
    boolean time = type.kind() == Kind.TIME;
    if (type.precision() > (time ? 6 : 9)) {
      throw refusal(path, "it has no type " + type);
    }
    Type held =
        time
            ? Types.TimeType.get()
            : Types.fromPrimitiveString(
                (type.kind() == Kind.TIMESTAMP ? "timestamptz" : "timestamp")
                    + (nanos ? "_ns" : ""));
    Type exact = type.precision() == (nanos ? 9 : 6) ? held : wider(type, held, path);
    return nanos ? sinceVersion3(exact, type, path) : exact;
  }

  private Type sinceVersion3(Type held, dev.tarn.api.type.Type type, String path) {
    if (formatVersion < 3) {
      throw refusal(path, type + " needs the property format-version=3");
    }
    return held;
  }

  private Type wider(dev.tarn.api.type.Type type, Type wider, String path) {
    if (!widens) {
      throw refusal(path, "it has no type %s. Use %s".formatted(type, TypeReader.type(wider)));
    }
    return wider;
  }

  private static Type spatial(String text, String path) {
    if (!text.matches("(?i)(geometry|geography)\\b.*")) {
      throw refusal(path, "it has no type " + text);
    }
    return Types.fromPrimitiveString(text);
  }

  private static InvalidArgumentException refusal(String path, String reason) {
    return new InvalidArgumentException(
        "Iceberg cannot hold the column '%s': %s.".formatted(path, reason));
  }
}
