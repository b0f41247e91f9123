package dev.tarn.formats.table;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What gives a file's rows their ids, and the versions that last changed them. A row that has been
 * moved has both in two last columns. Where those are null, it inherits them from its file.
 *
 * @param first the id of the file's first row, from which the others count on
 */
public record RowIds(long first, long version) {
  /** The field ids that Iceberg reserves for the two columns, and that Delta uses too. */
  public static final int ID_FIELD = 2147483540;

  public static final int VERSION_FIELD = 2147483539;

  /** The two columns, under the names that a table's files have for them. */
  public static List<Column> columns(String id, String version) {
    return List.of(
        Column.of(id, Type.LONG).withId(ID_FIELD),
        Column.of(version, Type.LONG).withId(VERSION_FIELD));
  }

  /** The row at a position of the file, with what it inherits. */
  public Row complete(Row stored, long position) {
    @Nullable Object[] values = new Object[stored.size()];
    Arrays.setAll(values, stored::get);
    int id = values.length - 2;
    values[id] = requireNonNullElse(values[id], first + position);
    values[id + 1] = requireNonNullElse(values[id + 1], version);
    return Row.of(values);
  }
}
