package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;

/** A source's columns in Iceberg's terms. */
final class MirrorSchema {
  private static final int MICROSECONDS = 6;

  private final SourceSchema source;
  private final Numbering numbering;
  private final List<Column> columns;
  private final Schema schema;

  /** {@code names} are those that the mirror has had, and grow by the new ones. */
  MirrorSchema(SourceSchema source, FieldIds names) {
    this.source = source;
    // Where files are read by id, a name may pass from one column to another.
    this.numbering = new Numbering(source, source.byId() ? FieldIds.empty() : names);
    this.columns = numbering.columns().stream().map(this::loosen).map(MirrorSchema::plain).toList();
    try {
      this.schema = new Schema(fields(columns, ""));
    } catch (ValidationException e) {
      throw new UnsupportedException(
          "Iceberg cannot tell its columns apart (%s); rename one, or read the table in its own format"
              .formatted(e.getMessage()),
          e);
    }
  }

  SourceSchema source() {
    return source;
  }

  Schema schema() {
    return schema;
  }

  /** The columns as a file for Iceberg's readers has them. */
  List<Column> columns() {
    return columns;
  }

  FieldIds names() {
    return numbering.names();
  }

  boolean contradictsEarlier() {
    return numbering.contradictsEarlier();
  }

  /**
   * A digest of the source's types, by id. One may change while Iceberg's stays, as from INT to
   * BYTE, and the source then reads other values from its old files.
   */
  String sourceTypes() {
    String types =
        numbering.columns().stream().flatMap(MirrorSchema::leaves).sorted().collect(joining(","));
    return UUID.nameUUIDFromBytes(types.getBytes(UTF_8)).toString();
  }

  private static Stream<String> leaves(Column column) {
    List<Column> parts = Numbering.parts(column.type());
    return parts.isEmpty()
        ? Stream.of(column.id() + " " + column.type())
        : parts.stream().flatMap(MirrorSchema::leaves);
  }

  /** A column whose values may be finer than Iceberg's, which only reading them all can tell. */
  Optional<String> nanosecondColumn() {
    return source.columns().stream()
        .filter(MirrorSchema::hasNanoseconds)
        .map(Column::name)
        .findFirst();
  }

  private static boolean hasNanoseconds(Column column) {
    return column.type() instanceof Type.Temporal time
        ? time.precision() > MICROSECONDS
        : Numbering.parts(column.type()).stream().anyMatch(MirrorSchema::hasNanoseconds);
  }

  /** The ids of the partition columns. */
  List<Integer> partitions() {
    return source.partitions().stream()
        .map(name -> schema.asStruct().field(name).fieldId())
        .toList();
  }

  /**
   * Some readers fail on a required column that a file lacks, before they look at its partition.
   */
  private Column loosen(Column column) {
    return !source.partitionsInFiles() && source.partitions().contains(column.name())
        ? column.withNullable(true)
        : column;
  }

  private static Column plain(Column column) {
    Type type = column.type();
    List<Column> parts = Numbering.parts(type).stream().map(MirrorSchema::plain).toList();
    if (type instanceof Type.Sized) {
      type = type.kind() == Type.Kind.FIXED ? Type.BINARY : Type.STRING;
    } else if (type instanceof Type.Temporal time) {
      type = new Type.Temporal(time.kind(), MICROSECONDS);
    }
    return column.withDefaultValue(null).withType(Numbering.withParts(type, parts));
  }

  private static List<Types.NestedField> fields(List<Column> columns, String prefix) {
    return columns.stream().map(column -> field(column, prefix + column.name())).toList();
  }

  private static Types.NestedField field(Column column, String path) {
    if (column.id() == Column.NO_ID) {
      throw new UnsupportedException(
          "its column '%s' has too many parts, or too high an id; read the table in its own format"
              .formatted(path));
    }
    return Types.NestedField.builder()
        .withId(column.id())
        .withName(column.name())
        .ofType(type(column.type(), path))
        .isOptional(column.nullable())
        .withDoc(column.comment())
        .build();
  }

  private static org.apache.iceberg.types.Type type(Type type, String path) {
    List<Types.NestedField> parts = fields(Numbering.parts(type), path + ".");
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case BYTE, SHORT, INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL ->
          Types.DecimalType.of(((Type.Decimal) type).precision(), ((Type.Decimal) type).scale());
      case DATE -> Types.DateType.get();
      case TIME -> Types.TimeType.get();
      case TIMESTAMP -> Types.TimestampType.withZone();
      case TIMESTAMP_NTZ -> Types.TimestampType.withoutZone();
      case STRING, CHAR, VARCHAR -> Types.StringType.get();
      case BINARY, FIXED -> Types.BinaryType.get();
      case STRUCT -> Types.StructType.of(parts);
      case ARRAY -> list(parts.get(0), ((Type.ArrayOf) type).containsNull());
      case MAP -> map(parts.get(0), parts.get(1), ((Type.MapOf) type).valueContainsNull());
      case NULL,
          UUID,
          VARIANT,
          UNSIGNED_BYTE,
          UNSIGNED_SHORT,
          UNSIGNED_INT,
          UNSIGNED_LONG,
          INTERVAL_YEAR,
          INTERVAL_DAY,
          UNION,
          EXTERNAL,
          UNPARSED ->
          throw refusal(type, path);
    };
  }

  private static Types.ListType list(Types.NestedField element, boolean optional) {
    return optional
        ? Types.ListType.ofOptional(element.fieldId(), element.type())
        : Types.ListType.ofRequired(element.fieldId(), element.type());
  }

  private static Types.MapType map(
      Types.NestedField key, Types.NestedField value, boolean optional) {
    return optional
        ? Types.MapType.ofOptional(key.fieldId(), value.fieldId(), key.type(), value.type())
        : Types.MapType.ofRequired(key.fieldId(), value.fieldId(), key.type(), value.type());
  }

  private static UnsupportedException refusal(Type type, String path) {
    return new UnsupportedException(
        "its column '%s' has the type %s, which Iceberg's readers would not get exactly; drop the column, or read the table in its own format"
            .formatted(path, type));
  }
}
