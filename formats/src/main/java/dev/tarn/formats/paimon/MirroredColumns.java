package dev.tarn.formats.paimon;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.mirror.SourceSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.SpecialFields;

/** A Paimon table's columns, with the ids that they and their parts have in Parquet files. */
final class MirroredColumns {
  private static final String REWRITE =
      "write its rows anew, as by tarn table write --mode overwrite, with file.format=parquet, a precision of 4 to 6 for timestamps, and no TIME";
  private static final List<List<Type.Kind>> WIDENINGS =
      List.of(
          List.of(Type.Kind.BYTE, Type.Kind.SHORT, Type.Kind.INT, Type.Kind.LONG),
          List.of(Type.Kind.FLOAT, Type.Kind.DOUBLE),
          List.of(Type.Kind.VARCHAR, Type.Kind.STRING));

  private final TableFolder folder;
  private final List<Column> columns;
  private final List<String> partitions;
  private final Map<Long, Optional<String>> casts = new HashMap<>();

  MirroredColumns(TableFolder folder, TableSchema schema) {
    this.folder = folder;
    this.columns = numbered(columnsOf(folder, schema));
    this.partitions = schema.partitionKeys();
    casts.put(schema.id(), Optional.empty());
  }

  SourceSchema schema() {
    return new SourceSchema(columns, columns, true, partitions, true, REWRITE);
  }

  /** Whether Paimon changes the values of an earlier schema's files as it reads them, and how. */
  Optional<String> cast(long schemaId) {
    return casts.computeIfAbsent(
        schemaId, id -> compare(columnsOf(folder, folder.schemas().schema(id)), columns));
  }

  private static List<Column> columnsOf(TableFolder folder, TableSchema schema) {
    return PaimonSchemas.describe(schema.toSchema(), folder.location()).columns();
  }

  private static Optional<String> compare(List<Column> before, List<Column> now) {
    return now.stream()
        .flatMap(
            column ->
                before.stream()
                    .filter(old -> old.id() == column.id())
                    .flatMap(old -> compare(column.name(), old.type(), column.type()).stream()))
        .findFirst();
  }

  private static Optional<String> compare(String column, Type before, Type now) {
    if (before instanceof Type.Struct old && now instanceof Type.Struct struct) {
      return compare(old.fields(), struct.fields());
    }
    if (before instanceof Type.ArrayOf old && now instanceof Type.ArrayOf array) {
      return compare(column, old.element(), array.element());
    }
    if (before instanceof Type.MapOf old && now instanceof Type.MapOf map) {
      return compare(column, old.key(), map.key())
          .or(() -> compare(column, old.value(), map.value()));
    }
    return before.equals(now) || widens(before, now)
        ? Optional.empty()
        : Optional.of(
            "stores the column '%s' as %s, which is now %s".formatted(column, before, now));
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
