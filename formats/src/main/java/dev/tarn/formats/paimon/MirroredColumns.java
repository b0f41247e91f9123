package dev.tarn.formats.paimon;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.mirror.SourceSchema;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.SpecialFields;

/** A Paimon table's columns, with the ids that they and their parts have in Parquet files. */
final class MirroredColumns {
  private static final String REWRITE =
      "write the table's rows anew, as by INSERT OVERWRITE, with a precision of 4 to 6 for its timestamps";
  private static final List<List<Type.Kind>> WIDENINGS =
      List.of(
          List.of(Type.Kind.BYTE, Type.Kind.SHORT, Type.Kind.INT, Type.Kind.LONG),
          List.of(Type.Kind.FLOAT, Type.Kind.DOUBLE),
          List.of(Type.Kind.VARCHAR, Type.Kind.STRING));

  private final TableFolder folder;
  private final List<Column> columns;
  private final List<String> partitions;
  private final Set<Long> fitting = new HashSet<>();

  MirroredColumns(TableFolder folder, TableSchema schema) {
    this.folder = folder;
    this.columns = numbered(columnsOf(folder, schema));
    this.partitions = schema.partitionKeys();
    fitting.add(schema.id());
  }

  SourceSchema schema() {
    return new SourceSchema(columns, columns, true, partitions, true, REWRITE);
  }

  /** Refuses the files of an earlier schema if Paimon changes their values as it reads them. */
  void requireNoCasts(long schemaId) {
    if (fitting.add(schemaId)) {
      compare(columnsOf(folder, folder.schemas().schema(schemaId)), columns);
    }
  }

  private static List<Column> columnsOf(TableFolder folder, TableSchema schema) {
    return PaimonSchemas.describe(schema.toSchema(), folder.location()).columns();
  }

  private static void compare(List<Column> before, List<Column> now) {
    for (Column column : now) {
      before.stream()
          .filter(old -> old.id() == column.id())
          .forEach(old -> compare(column.name(), old.type(), column.type()));
    }
  }

  private static void compare(String column, Type before, Type now) {
    if (before instanceof Type.Struct old && now instanceof Type.Struct struct) {
      compare(old.fields(), struct.fields());
    } else if (before instanceof Type.ArrayOf old && now instanceof Type.ArrayOf array) {
      compare(column, old.element(), array.element());
    } else if (before instanceof Type.MapOf old && now instanceof Type.MapOf map) {
      compare(column, old.key(), map.key());
      compare(column, old.value(), map.value());
    } else if (!before.equals(now) && !widens(before, now)) {
      throw new UnsupportedException(
          "its column '%s' is %s, and was %s when some of its files were written; %s"
              .formatted(column, now, before, REWRITE));
    }
  }

  private static boolean widens(Type before, Type now) {
    if (before.kind() != now.kind()) {
      return WIDENINGS.stream()
          .anyMatch(
              kinds ->
                  kinds.contains(before.kind())
                      && kinds.indexOf(before.kind()) < kinds.indexOf(now.kind()));
    }
    if (before instanceof Type.Decimal old && now instanceof Type.Decimal decimal) {
      return old.scale() == decimal.scale() && old.precision() < decimal.precision();
    }
    if (before instanceof Type.Temporal old && now instanceof Type.Temporal time) {
      return old.precision() < time.precision();
    }
    return now.kind() == Type.Kind.VARCHAR
        && ((Type.Sized) before).length() < ((Type.Sized) now).length();
  }

  static List<Column> numbered(List<Column> fields) {
    return fields.stream()
        .map(field -> field.withType(numbered(field.type(), field.id(), 1)))
        .toList();
  }

  private static Type numbered(Type type, int field, int depth) {
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(
          SpecialFields.getArrayElementFieldId(field, depth),
          numbered(array.element(), field, depth + 1),
          array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          SpecialFields.getMapKeyFieldId(field, depth),
          numbered(map.key(), field, depth + 1),
          SpecialFields.getMapValueFieldId(field, depth),
          numbered(map.value(), field, depth + 1),
          map.valueContainsNull());
    }
    return type instanceof Type.Struct struct ? new Type.Struct(numbered(struct.fields())) : type;
  }
}
