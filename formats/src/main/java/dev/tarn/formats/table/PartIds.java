package dev.tarn.formats.table;

import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.List;

/**
 * Numbers the elements of arrays and the keys and values of maps, for a format that numbers only
 * fields. An id follows from that of the field which holds the part, so a table's writers and its
 * mirror agree on it without a record.
 */
public final class PartIds {
  /** The ids of fields are below this. */
  public static final int FIRST = 1_000_000_000;

  /** The ids of parts are below this. */
  public static final int END = 2_000_000_000;

  private static final int PER_FIELD = 1000;

  private final int field;
  private int count;

  private PartIds(int field) {
    this.field = field;
  }

  /** A part that has an id keeps it. One whose field has none, or too high a one, gets none. */
  public static List<Column> number(List<Column> fields) {
    return fields.stream()
        .map(field -> field.withType(new PartIds(field.id()).number(field.type())))
        .toList();
  }

  private Type number(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(
          next(array.elementId()), number(array.element()), array.containsNull());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          next(map.keyId()),
          number(map.key()),
          next(map.valueId()),
          number(map.value()),
          map.valueContainsNull());
    }
    return type instanceof Type.Struct struct ? new Type.Struct(number(struct.fields())) : type;
  }

  private int next(int given) {
    long id = FIRST + (long) field * PER_FIELD + count++;
    boolean possible = field != Column.NO_ID && count <= PER_FIELD && id < END;
    return given == Column.NO_ID && possible ? (int) id : given;
  }
}
