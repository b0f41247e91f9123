package dev.tarn.formats.mirror;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * A source's columns in Iceberg's terms. A field has the id that the source gives it, since the
 * files have that too. Otherwise it keeps the one that it had in the mirror, or gets a new one.
 */
final class MirrorSchema {
  private static final int MICROSECONDS = 6;

  private final Set<Integer> given = new HashSet<>();
  private final FieldIds names = FieldIds.empty();
  private final Schema schema;
  private final PartitionSpec spec;
  private int lastId;

  /**
   * A field's place: its path for messages, its entry in the names, and the one that it had before.
   */
  private record Place(String path, FieldIds now, FieldIds before) {}

  MirrorSchema(SourceSchema sourceSchema, FieldIds before) {
    sourceSchema.columns().forEach(column -> collect(column.id(), column.type()));
    lastId = given.stream().reduce(Math.max(before.highestId(), 0), Math::max);
    // Some readers fail on a required column that files lack, before they look at the partition.
    List<Column> columns =
        sourceSchema.columns().stream()
            .map(
                column ->
                    !sourceSchema.partitionsInFiles()
                            && sourceSchema.partitions().contains(column.name())
                        ? column.withNullable(true)
                        : column)
            .toList();
    schema = new Schema(fields(columns, sourceSchema.stored(), new Place("", names, before)));
    PartitionSpec.Builder partitions = PartitionSpec.builderFor(schema);
    sourceSchema.partitions().forEach(partitions::identity);
    spec = partitions.build();
  }

  Schema schema() {
    return schema;
  }

  PartitionSpec spec() {
    return spec;
  }

  FieldIds names() {
    return names;
  }

  private void collect(int id, Type type) {
    if (id != Column.NO_ID) {
      given.add(id);
    }
    if (type instanceof Type.Struct struct) {
      struct.fields().forEach(field -> collect(field.id(), field.type()));
    } else if (type instanceof Type.ArrayOf array) {
      collect(array.elementId(), array.element());
    } else if (type instanceof Type.MapOf map) {
      collect(map.keyId(), map.key());
      collect(map.valueId(), map.value());
    }
  }

  private Place enter(Place parent, String name, String storedName, int givenId) {
    Optional<FieldIds> before = parent.before().child(storedName);
    int id =
        givenId != Column.NO_ID
            ? givenId
            : before
                .map(FieldIds::id)
                .filter(old -> !given.contains(old))
                .orElseGet(() -> ++lastId);
    return new Place(
        parent.path().isEmpty() ? name : parent.path() + "." + name,
        parent.now().add(storedName, id),
        before.orElseGet(FieldIds::empty));
  }

  private List<Types.NestedField> fields(List<Column> columns, List<Column> stored, Place parent) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Column column = columns.get(i);
      Place place = enter(parent, column.name(), stored.get(i).name(), column.id());
      fields.add(
          Types.NestedField.builder()
              .withId(place.now().id())
              .withName(column.name())
              .ofType(type(column.type(), stored.get(i).type(), place))
              .isOptional(column.nullable())
              .withDoc(column.comment())
              .build());
    }
    return fields;
  }

  private org.apache.iceberg.types.Type type(Type type, Type stored, Place place) {
    return switch (type.kind()) {
      case BOOLEAN -> Types.BooleanType.get();
      case BYTE, SHORT, INT -> Types.IntegerType.get();
      case LONG -> Types.LongType.get();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case DECIMAL ->
          Types.DecimalType.of(((Type.Decimal) type).precision(), ((Type.Decimal) type).scale());
      case DATE -> Types.DateType.get();
      case TIMESTAMP, TIMESTAMP_NTZ -> timestamp((Type.Temporal) type, place);
      case STRING, CHAR, VARCHAR -> Types.StringType.get();
      case BINARY, FIXED -> Types.BinaryType.get();
      case STRUCT ->
          Types.StructType.of(
              fields(((Type.Struct) type).fields(), ((Type.Struct) stored).fields(), place));
      case ARRAY -> list((Type.ArrayOf) type, (Type.ArrayOf) stored, place);
      case MAP -> map((Type.MapOf) type, (Type.MapOf) stored, place);
      case NULL,
          TIME,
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
          throw refusal(type, place);
    };
  }

  private Types.ListType list(Type.ArrayOf array, Type.ArrayOf stored, Place parent) {
    Place place = enter(parent, StoredField.ELEMENT, StoredField.ELEMENT, array.elementId());
    var element = type(array.element(), stored.element(), place);
    return array.containsNull()
        ? Types.ListType.ofOptional(place.now().id(), element)
        : Types.ListType.ofRequired(place.now().id(), element);
  }

  private Types.MapType map(Type.MapOf map, Type.MapOf stored, Place parent) {
    Place keys = enter(parent, StoredField.KEY, StoredField.KEY, map.keyId());
    Place values = enter(parent, StoredField.VALUE, StoredField.VALUE, map.valueId());
    var key = type(map.key(), stored.key(), keys);
    var value = type(map.value(), stored.value(), values);
    return map.valueContainsNull()
        ? Types.MapType.ofOptional(keys.now().id(), values.now().id(), key, value)
        : Types.MapType.ofRequired(keys.now().id(), values.now().id(), key, value);
  }

  private static Types.TimestampType timestamp(Type.Temporal type, Place place) {
    if (type.precision() > MICROSECONDS) {
      throw refusal(type, place);
    }
    return type.kind() == Type.Kind.TIMESTAMP
        ? Types.TimestampType.withZone()
        : Types.TimestampType.withoutZone();
  }

  private static UnsupportedException refusal(Type type, Place place) {
    return new UnsupportedException(
        "its column '%s' has the type %s, which Iceberg's readers would not get exactly; drop the column, or read the table in its own format"
            .formatted(place.path(), type));
  }
}
