package dev.tarn.formats.convert;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.parquet.FieldMatch;
import dev.tarn.formats.parquet.StoredColumns;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.schema.MessageType;

/**
 * A table's columns as they must be for readers that take names and types more strictly than Hive
 * does.
 */
final class TargetColumns {
  private static final int MICROSECONDS = 6;

  private final boolean forDelta;

  private TargetColumns(boolean forDelta) {
    this.forDelta = forDelta;
  }

  /** Nobody has checked that a column has no nulls, so each is nullable. */
  static List<Column> of(List<Column> declared, Collection<MessageType> files, boolean forDelta) {
    List<List<Column>> stored = files.stream().map(StoredColumns::withIds).toList();
    return new TargetColumns(forDelta)
        .fields(declared, stored).stream().map(column -> column.withNullable(true)).toList();
  }

  private List<Column> fields(List<Column> declared, List<List<Column>> files) {
    return declared.stream().map(column -> field(column, files)).toList();
  }

  /**
   * A field takes the case that all files give it. If they differ, the check of one of them says
   * so.
   */
  private Column field(Column column, List<List<Column>> files) {
    List<Column> found =
        files.stream()
            .flatMap(
                fields -> {
                  int position = FieldMatch.LOOSE.find(column, fields);
                  return position < 0 ? Stream.empty() : Stream.of(fields.get(position));
                })
            .toList();
    List<String> names = found.stream().map(Column::name).distinct().toList();
    return column
        .withName(names.size() == 1 ? names.get(0) : column.name())
        .withId(Column.NO_ID)
        .withDefaultValue(null)
        .withType(type(column.type(), found.stream().map(Column::type).toList()));
  }

  private Type type(Type declared, List<Type> stored) {
    if (declared instanceof Type.Struct struct) {
      return new Type.Struct(
          fields(struct.fields(), parts(stored, Type.Struct.class, Type.Struct::fields)));
    }
    if (declared instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(
          Column.NO_ID,
          type(array.element(), parts(stored, Type.ArrayOf.class, Type.ArrayOf::element)),
          array.containsNull());
    }
    if (declared instanceof Type.MapOf map) {
      return new Type.MapOf(
          Column.NO_ID,
          type(map.key(), parts(stored, Type.MapOf.class, Type.MapOf::key)),
          Column.NO_ID,
          type(map.value(), parts(stored, Type.MapOf.class, Type.MapOf::value)),
          map.valueContainsNull());
    }
    if (declared instanceof Type.Temporal time && time.precision() <= MICROSECONDS) {
      // Hive's timestamp has no zone, but is stored as an instant, which Spark reads as no other
      // Delta type.
      boolean instants =
          forDelta && time.kind() == Type.Kind.TIMESTAMP_NTZ && stored.contains(Type.TIMESTAMP);
      return instants ? Type.TIMESTAMP : new Type.Temporal(time.kind(), MICROSECONDS);
    }
    return declared;
  }

  private static <T extends Type, P> List<P> parts(
      List<Type> types, Class<T> kind, Function<T, P> part) {
    return types.stream().filter(kind::isInstance).map(kind::cast).map(part).toList();
  }
}
