package dev.tarn.formats.table;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.rows.Row;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.core.definitions.Alterations;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a commit does to its table's columns along with its rows. Every column and field keeps its
 * position: new ones come last, and old ones only get wider types.
 */
public record Evolution(List<ColumnChange> changes) {
  public static final Evolution NONE = new Evolution(List.of());

  public Evolution {
    changes = List.copyOf(changes);
    for (ColumnChange change : changes) {
      if (!(change instanceof ColumnChange.UpdateColumnType
          || (change instanceof ColumnChange.AddColumn add
              && add.position().equals(Position.LAST)))) {
        throw new IllegalArgumentException("A write cannot make the change " + change);
      }
    }
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  /**
   * The table afterwards. Whether its format allows that shows when the write begins.
   *
   * @throws InvalidArgumentException if no table could be changed so
   */
  public TableDefinition applyTo(TableDefinition table) {
    return isEmpty() ? table : Alterations.of(table, changes).result();
  }

  /** A row of the columns from before an evolution, as one of those after it. */
  public static Row carry(Row row, List<Column> before, List<Column> after) {
    @Nullable Object[] values = new Object[after.size()];
    for (int i = 0; i < before.size(); i++) {
      values[i] = carryValue(row.get(i), before.get(i).type(), after.get(i).type());
    }
    return Row.of(values);
  }

  private static @Nullable Object carryValue(@Nullable Object value, Type from, Type to) {
    if (value == null || from.equals(to)) {
      return value;
    }
    if (from instanceof Type.Struct old && to instanceof Type.Struct now) {
      return carry((Row) value, old.fields(), now.fields());
    }
    if (from instanceof Type.ArrayOf old && to instanceof Type.ArrayOf now) {
      return ((List<?>) value)
          .stream().map(item -> carryValue(item, old.element(), now.element())).toList();
    }
    if (from instanceof Type.MapOf old && to instanceof Type.MapOf now) {
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      ((Map<?, ?>) value)
          .forEach(
              (key, item) ->
                  map.put(
                      carryValue(key, old.key(), now.key()),
                      carryValue(item, old.value(), now.value())));
      return map;
    }
    return value instanceof Number number ? widen(number, to) : value;
  }

  private static Object widen(Number number, Type to) {
    if (to instanceof Type.Decimal decimal) {
      return new BigDecimal(number.toString()).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
    }
    if (to.equals(Type.SHORT)) {
      return number.shortValue();
    }
    if (to.equals(Type.INT)) {
      return number.intValue();
    }
    if (to.equals(Type.LONG)) {
      return number.longValue();
    }
    return to.equals(Type.DOUBLE) ? Double.valueOf(number.doubleValue()) : number;
  }
}
