package dev.tarn.formats.table;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.Widening;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Checks that the files of an earlier version read rightly under a table's columns of today. Fields
 * are matched by their ids, at any depth.
 */
public final class RestoredColumns {
  private final long version;
  private final BiPredicate<Type, Type> reads;
  private final List<String> dropped = new ArrayList<>();

  private RestoredColumns(long version, BiPredicate<Type, Type> reads) {
    this.version = version;
    this.reads = reads;
  }

  /**
   * Gives the fields that have been dropped since.
   *
   * @param reads whether the format's readers take stored values of one type as another
   * @throws InvalidArgumentException if a value would read differently, or break a column's rule
   */
  public static List<String> check(
      long version, List<Column> then, List<Column> now, BiPredicate<Type, Type> reads) {
    if (then.stream().noneMatch(old -> now.stream().anyMatch(column -> column.id() == old.id()))) {
      throw Restore.unfit(version, "all its columns have been replaced");
    }
    RestoredColumns columns = new RestoredColumns(version, reads);
    columns.fields("", then, now);
    return List.copyOf(columns.dropped);
  }

  /** Whether a number has only got more bits or digits, which needs no file to be rewritten. */
  public static boolean isPromotion(Type from, Type to) {
    if (from instanceof Type.Decimal narrow) {
      return to instanceof Type.Decimal wide
          && wide.scale() == narrow.scale()
          && wide.precision() >= narrow.precision();
    }
    List<Type> integers = List.of(Type.BYTE, Type.SHORT, Type.INT, Type.LONG);
    return integers.contains(from)
        ? integers.contains(to) && Widening.keepsValues(from, to)
        : from.equals(Type.FLOAT) && to.equals(Type.DOUBLE);
  }

  private void fields(String parent, List<Column> then, List<Column> now) {
    for (Column column : now) {
      String path = parent + column.quotedName();
      Column old = then.stream().filter(each -> each.id() == column.id()).findAny().orElse(null);
      if (old != null) {
        value(path, old.type(), old.nullable(), column.type(), column.nullable());
      } else if (!column.nullable()) {
        throw unfit(path, "has been added as NOT NULL");
      }
    }
    for (Column old : then) {
      if (now.stream().noneMatch(column -> column.id() == old.id())) {
        if (now.stream().anyMatch(column -> column.name().equalsIgnoreCase(old.name()))) {
          throw unfit(parent + old.quotedName(), "has been replaced by another of its name");
        }
        dropped.add(parent + old.quotedName());
      }
    }
  }

  private void value(String path, Type from, boolean wasNullable, Type to, boolean isNullable) {
    if (wasNullable && !isNullable) {
      throw unfit(path, "has become NOT NULL");
    }
    if (from instanceof Type.Struct then && to instanceof Type.Struct now) {
      fields(path + ".", then.fields(), now.fields());
    } else if (from instanceof Type.ArrayOf then && to instanceof Type.ArrayOf now) {
      value(
          path + ".element",
          then.element(),
          then.containsNull(),
          now.element(),
          now.containsNull());
    } else if (from instanceof Type.MapOf then && to instanceof Type.MapOf now) {
      value(path + ".key", then.key(), false, now.key(), false);
      value(
          path + ".value",
          then.value(),
          then.valueContainsNull(),
          now.value(),
          now.valueContainsNull());
    } else if (!from.equals(to) && !reads.test(from, to)) {
      throw unfit(path, "has changed from %s to %s".formatted(from, to));
    }
  }

  private InvalidArgumentException unfit(String path, String change) {
    return Restore.unfit(version, "its column %s %s".formatted(path, change));
  }
}
