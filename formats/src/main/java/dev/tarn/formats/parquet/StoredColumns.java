package dev.tarn.formats.parquet;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeographyLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.GeometryLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a Parquet file declares, each in the usual type that holds all its values: an
 * unsigned number is a wider signed one. A field that no type holds is an external one.
 */
public final class StoredColumns {
  private static final Type UNSIGNED_LONG_RANGE = Type.decimal(20, 0);

  private final boolean withIds;

  private StoredColumns(boolean withIds) {
    this.withIds = withIds;
  }

  public static List<Column> of(ParquetFile path) throws IOException {
    try (ParquetFileReader file = ParquetRowReader.openFile(path)) {
      FileMetaData footer = file.getFileMetaData();
      return DurationUnits.noted(new StoredColumns(false).fields(footer.getSchema()), footer);
    }
  }

  /** The columns, and the fields of their structs, with the ids that the file gives them. */
  public static List<Column> withIds(MessageType schema) {
    return new StoredColumns(true).fields(schema);
  }

  /** Whether all lists and maps have today's layout. Readers differ on the older ones. */
  public static boolean isCurrent(GroupType group) {
    LogicalTypeAnnotation meaning = group.getLogicalTypeAnnotation();
    boolean collection =
        group.getFieldCount() == 1
            && ((meaning instanceof MapLogicalTypeAnnotation
                    && NestedDecoders.repeatsItsElement(group))
                || (meaning instanceof ListLogicalTypeAnnotation
                    && !NestedDecoders.repeatsItsElement(group)));
    return group.getFields().stream()
        .allMatch(
            field ->
                field.isRepetition(Repetition.REPEATED) == collection
                    && (field.isPrimitive() || isCurrent(field.asGroupType())));
  }

  /** Whether a field holds shapes, which are read as their well-known binary. */
  public static boolean isSpatial(@Nullable LogicalTypeAnnotation meaning) {
    return meaning instanceof GeometryLogicalTypeAnnotation
        || meaning instanceof GeographyLogicalTypeAnnotation;
  }

  static int id(org.apache.parquet.schema.Type stored) {
    return stored.getId() == null ? Column.NO_ID : stored.getId().intValue();
  }

  private List<Column> fields(GroupType group) {
    return group.getFields().stream().map(this::field).toList();
  }

  private Column field(org.apache.parquet.schema.Type stored) {
    Type type = type(stored);
    return Column.of(
            stored.getName(),
            stored.isRepetition(Repetition.REPEATED)
                ? new Type.ArrayOf(Column.NO_ID, type, false)
                : type)
        .withNullable(stored.isRepetition(Repetition.OPTIONAL))
        .withId(withIds ? id(stored) : Column.NO_ID);
  }

  private Type type(org.apache.parquet.schema.Type stored) {
    LogicalTypeAnnotation meaning = stored.getLogicalTypeAnnotation();
    if (meaning == null) {
      return stored.isPrimitive()
          ? plain(stored.asPrimitiveType())
          : new Type.Struct(fields(stored.asGroupType()));
    }
    return (stored.isPrimitive() ? annotated(meaning) : collection(stored.asGroupType(), meaning))
        .orElseGet(() -> new Type.Opaque(Type.Kind.EXTERNAL, meaning.toString()));
  }

  private Optional<Type> collection(GroupType group, LogicalTypeAnnotation meaning) {
    if (group.getFieldCount() != 1 || !group.getType(0).isRepetition(Repetition.REPEATED)) {
      return Optional.empty();
    }
    org.apache.parquet.schema.Type item = group.getType(0);
    boolean map =
        meaning instanceof MapLogicalTypeAnnotation || meaning instanceof MapKeyValueTypeAnnotation;
    // A map without values is the list of its keys.
    if (meaning instanceof ListLogicalTypeAnnotation
        || (map && !NestedDecoders.repeatsItsElement(group))) {
      Column element =
          NestedDecoders.repeatsItsElement(group)
              ? Column.of("element", type(item)).notNull()
              : field(item.asGroupType().getType(0));
      return Optional.of(new Type.ArrayOf(Column.NO_ID, element.type(), element.nullable()));
    }
    if (!map || item.isPrimitive() || item.asGroupType().getFieldCount() != 2) {
      return Optional.empty();
    }
    List<Column> entry = fields(item.asGroupType());
    Column value = entry.get(1);
    return Optional.of(
        new Type.MapOf(
            Column.NO_ID, entry.get(0).type(), Column.NO_ID, value.type(), value.nullable()));
  }

  private static Type plain(PrimitiveType stored) {
    return switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> Type.BOOLEAN;
      case INT32 -> Type.INT;
      case INT64 -> Type.LONG;
      case INT96 -> Type.TIMESTAMP;
      case FLOAT -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case BINARY, FIXED_LEN_BYTE_ARRAY -> Type.BINARY;
    };
  }

  private static Optional<Type> annotated(LogicalTypeAnnotation meaning) {
    if (meaning instanceof IntLogicalTypeAnnotation integer) {
      return Optional.of(integer(integer.getBitWidth() * (integer.isSigned() ? 1 : 2)));
    }
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return decimal.getPrecision() > Type.Decimal.MAX_PRECISION
          ? Optional.empty()
          : Optional.of(Type.decimal(decimal.getPrecision(), decimal.getScale()));
    }
    if (meaning instanceof TimeLogicalTypeAnnotation time) {
      return Optional.of(temporal(Type.Kind.TIME, time.getUnit()));
    }
    if (meaning instanceof TimestampLogicalTypeAnnotation timestamp) {
      Type.Kind kind = timestamp.isAdjustedToUTC() ? Type.Kind.TIMESTAMP : Type.Kind.TIMESTAMP_NTZ;
      return Optional.of(temporal(kind, timestamp.getUnit()));
    }
    if (isSpatial(meaning)) {
      return Optional.of(Type.BINARY);
    }
    return Optional.ofNullable(
        switch (meaning.toString()) {
          case "STRING", "ENUM", "JSON" -> Type.STRING;
          case "BSON" -> Type.BINARY;
          case "DATE" -> Type.DATE;
          case "UUID" -> Type.UUID;
          case "FLOAT16" -> Type.FLOAT;
          case "UNKNOWN" -> Type.NULL;
          default -> null;
        });
  }

  private static Type integer(int bits) {
    return switch (bits) {
      case Byte.SIZE -> Type.BYTE;
      case Short.SIZE -> Type.SHORT;
      case Integer.SIZE -> Type.INT;
      case Long.SIZE -> Type.LONG;
      default -> UNSIGNED_LONG_RANGE;
    };
  }

  private static Type temporal(Type.Kind kind, TimeUnit unit) {
    return new Type.Temporal(kind, unit == TimeUnit.NANOS ? 9 : 6);
  }
}
