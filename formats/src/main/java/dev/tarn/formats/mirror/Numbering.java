package dev.tarn.formats.mirror;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.formats.table.PartIds;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a source's columns their ids, at any depth. A field has the id that the source gives it,
 * since the files have that too. Otherwise it keeps the one that it had in the mirror, or gets the
 * next one.
 */
final class Numbering {
  private final Set<Integer> given = new HashSet<>();
  private final Set<Integer> partIds = new HashSet<>();
  private final Set<Integer> earlier;
  private final FieldIds names;
  private final List<Column> columns;
  private int lastId;
  private boolean contradicts;

  /** {@code names} are those that the mirror has had, and grow by the new ones. */
  Numbering(SourceSchema source, FieldIds names) {
    this.names = names;
    this.earlier = names.ids();
    collect(source.columns());
    lastId =
        Stream.concat(given.stream(), earlier.stream())
            .filter(id -> id < PartIds.FIRST)
            .reduce(0, Math::max);
    columns = PartIds.number(number(source.columns(), source.stored(), names, true));
    record(columns, source.stored(), names);
  }

  List<Column> columns() {
    return columns;
  }

  FieldIds names() {
    return names;
  }

  /** Whether an id or a name that the mirror has had would now stand for another field. */
  boolean contradictsEarlier() {
    return contradicts;
  }

  /** What a type holds, as Iceberg names it. */
  static List<Column> parts(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return List.of(Column.of(StoredField.ELEMENT, array.element()).withId(array.elementId()));
    }
    if (type instanceof Type.MapOf map) {
      return List.of(
          Column.of(StoredField.KEY, map.key()).withId(map.keyId()),
          Column.of(StoredField.VALUE, map.value()).withId(map.valueId()));
    }
    return type instanceof Type.Struct struct ? struct.fields() : List.of();
  }

  /** The same type with other {@link #parts}. */
  static Type withParts(Type type, List<Column> parts) {
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(parts.get(0).id(), parts.get(0).type(), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      Column key = parts.get(0);
      Column value = parts.get(1);
      return new Type.MapOf(
          key.id(), key.type(), value.id(), value.type(), map.valueContainsNull());
    }
    return type instanceof Type.Struct ? new Type.Struct(parts) : type;
  }

  private void collect(List<Column> fields) {
    for (Column field : fields) {
      given.add(field.id());
      collect(parts(field.type()));
    }
  }

  private List<Column> number(
      List<Column> fields, List<Column> stored, FieldIds before, boolean inStruct) {
    List<Column> numbered = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      Column field = fields.get(i);
      Optional<FieldIds> known = before.child(stored.get(i).name());
      int id = inStruct ? fieldId(field, known) : partId(field);
      List<Column> parts =
          number(
              parts(field.type()),
              parts(stored.get(i).type()),
              known.orElseGet(FieldIds::empty),
              field.type() instanceof Type.Struct);
      numbered.add(field.withId(id).withType(withParts(field.type(), parts)));
    }
    return numbered;
  }

  private int fieldId(Column field, Optional<FieldIds> known) {
    return field.id() != Column.NO_ID
        ? field.id()
        : known
            .map(FieldIds::id)
            .filter(old -> old < PartIds.FIRST && !given.contains(old))
            .orElseGet(() -> ++lastId);
  }

  /** Paimon gives one id to two parts where both the key and the value of a map are nested. */
  private int partId(Column part) {
    return partIds.add(part.id()) ? part.id() : Column.NO_ID;
  }

  private void record(List<Column> fields, List<Column> stored, FieldIds parent) {
    for (int i = 0; i < fields.size(); i++) {
      Column field = fields.get(i);
      String name = stored.get(i).name();
      int old = parent.child(name).map(FieldIds::id).orElse(FieldIds.FIRST_SPARE);
      contradicts |=
          old != field.id()
              && (old < FieldIds.FIRST_SPARE
                  || earlier.contains(field.id())
                  || (!earlier.isEmpty() && parent.hasInOtherCase(name)));
      record(parts(field.type()), parts(stored.get(i).type()), parent.put(name, field.id()));
    }
  }
}
