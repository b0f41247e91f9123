package dev.tarn.formats.delta;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.delta.kernel.types.VariantType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns declared columns into a Delta schema, refusing what that cannot hold exactly. */
final class SchemaWriter {
  private static final Pattern NEEDS_MAPPING = Pattern.compile("[ ,;{}()=\\n\\t]");

  private final Ids ids;
  private long lastId;

  /** Where a field's id goes. */
  private enum Ids {
    NOWHERE,
    NOTED,
    MAPPED
  }

  private SchemaWriter(Ids ids) {
    this.ids = ids;
  }

  /**
   * Makes the schema.
   *
   * @param mapped whether to give each field a physical name. Kernel's names are random, so that of
   *     two writers who race to start one log, the loser's data files would not fit the winner's
   *     schema.
   */
  static StructType write(List<Column> columns, boolean mapped) {
    return new SchemaWriter(mapped ? Ids.MAPPED : Ids.NOTED).struct("", columns);
  }

  /** A field for the struct that {@code parent} leads to, with no id or physical name yet. */
  static StructField field(List<String> parent, Column column) {
    String prefix = parent.isEmpty() ? "" : String.join(".", parent) + ".";
    return new SchemaWriter(Ids.NOWHERE).struct(prefix, List.of(column)).at(0);
  }

  /** A name, at any depth, that Delta allows only in a table with column mapping. */
  static Optional<String> nameThatNeedsMapping(List<Column> columns) {
    return fields(new Type.Struct(columns))
        .filter(field -> NEEDS_MAPPING.matcher(field.name()).find())
        .map(Column::quotedName)
        .findFirst();
  }

  private static Stream<Column> fields(Type type) {
    if (type instanceof Type.Struct struct) {
      return struct.fields().stream()
          .flatMap(field -> Stream.concat(Stream.of(field), fields(field.type())));
    }
    if (type instanceof Type.ArrayOf array) {
      return fields(array.element());
    }
    if (type instanceof Type.MapOf map) {
      return Stream.concat(fields(map.key()), fields(map.value()));
    }
    return Stream.empty();
  }

  private StructType struct(String prefix, List<Column> columns) {
    Set<String> names = new HashSet<>();
    List<StructField> fields = new ArrayList<>();
    for (Column column : columns) {
      String path = prefix + column.quotedName();
      if (!names.add(Columns.fold(column.name()))) {
        throw refusal(path, "has the name of another, as Delta ignores case; rename one");
      }
      if (column.defaultValue() != null) {
        throw refusal(path, "has a default value, which Tarn cannot give a Delta column");
      }
      if (column.autoIncrement()) {
        throw refusal(path, "is auto-increment, which Tarn cannot make a Delta column");
      }
      FieldMetadata metadata = metadata(column, prefix.isEmpty());
      fields.add(
          new StructField(column.name(), type(path, column.type()), column.nullable(), metadata));
    }
    return new StructType(fields);
  }

  private FieldMetadata metadata(Column column, boolean topLevel) {
    FieldMetadata.Builder metadata = FieldMetadata.builder();
    if (column.comment() != null) {
      metadata.putString("comment", column.comment());
    }
    if (topLevel) {
      StringLengths.record(column.type())
          .ifPresent(lengths -> metadata.putString(StringLengths.KEY, lengths));
    }
    lastId++;
    if (ids == Ids.NOTED) {
      metadata.putLong(FileIds.NOTE, lastId);
    } else if (ids == Ids.MAPPED) {
      metadata.putLong(ColumnMapping.FIELD_ID, lastId);
      metadata.putString(ColumnMapping.PHYSICAL_NAME, "col-" + lastId);
    }
    return metadata.build();
  }

  private DataType type(String path, Type type) {
    return switch (type.kind()) {
      case BOOLEAN -> BooleanType.BOOLEAN;
      case BYTE -> ByteType.BYTE;
      case SHORT -> ShortType.SHORT;
      case INT -> IntegerType.INTEGER;
      case LONG -> LongType.LONG;
      case FLOAT -> FloatType.FLOAT;
      case DOUBLE -> DoubleType.DOUBLE;
      case DATE -> DateType.DATE;
      case STRING, CHAR, VARCHAR -> StringType.STRING;
      case BINARY -> BinaryType.BINARY;
      case VARIANT -> VariantType.VARIANT;
      case DECIMAL -> {
        Type.Decimal decimal = (Type.Decimal) type;
        yield new DecimalType(decimal.precision(), decimal.scale());
      }
      case TIMESTAMP, TIMESTAMP_NTZ -> {
        if (type.equals(Type.TIMESTAMP)) {
          yield TimestampType.TIMESTAMP;
        }
        if (type.equals(Type.TIMESTAMP_NTZ)) {
          yield TimestampNTZType.TIMESTAMP_NTZ;
        }
        throw noSuchType(path, type, "; use " + type.kind() + ", which counts microseconds");
      }
      case ARRAY -> {
        Type.ArrayOf array = (Type.ArrayOf) type;
        yield new ArrayType(type(path + ".element", array.element()), array.containsNull());
      }
      case MAP -> {
        Type.MapOf map = (Type.MapOf) type;
        yield new MapType(
            type(path + ".key", map.key()),
            type(path + ".value", map.value()),
            map.valueContainsNull());
      }
      case STRUCT -> {
        List<Column> fields = ((Type.Struct) type).fields();
        if (fields.isEmpty()) {
          throw refusal(path, "is a struct with no fields, which Parquet cannot store");
        }
        yield struct(path + ".", fields);
      }
      case UUID -> throw noSuchType(path, type, "; use STRING or BINARY");
      case FIXED -> throw noSuchType(path, type, "; use BINARY");
      case UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT, UNSIGNED_LONG ->
          throw noSuchType(path, type, "; use a wider signed type");
      case NULL, TIME, INTERVAL_YEAR, INTERVAL_DAY, UNION, EXTERNAL, UNPARSED ->
          throw noSuchType(path, type, "");
    };
  }

  private static InvalidArgumentException noSuchType(String path, Type type, String advice) {
    return refusal(path, "is %s, which Delta cannot hold exactly%s".formatted(type, advice));
  }

  private static InvalidArgumentException refusal(String path, String problem) {
    return new InvalidArgumentException("column " + path + " " + problem);
  }
}
