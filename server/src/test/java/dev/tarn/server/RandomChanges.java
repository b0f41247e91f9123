package dev.tarn.server;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Changes that every format allows, each with what it should make of a type and its values. */
final class RandomChanges {
  private static final Map<Type, Type> WIDER =
      Map.of(Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE, Type.decimal(9, 2), Type.decimal(38, 2));

  private final Random random;
  private final RandomColumns columns;
  private final List<String> freedNames = new ArrayList<>();

  /** A change, the type after it, and the way to a value after it from one before. */
  record Step(TableChange change, Type type, UnaryOperator<Object> values) {}

  RandomChanges(Random random, RandomColumns columns) {
    this.random = random;
    this.columns = columns;
  }

  Step next(Type.Struct table) {
    return inStruct(table, List.of());
  }

  private Step inStruct(Type.Struct struct, List<String> parent) {
    List<Column> fields = new ArrayList<>(struct.fields());
    int at = random.nextInt(fields.size());
    Column field = fields.get(at);
    List<String> path = with(parent, field.name());
    Step inner = random.nextInt(3) > 0 ? inside(field.type(), path) : null;
    TableChange change;
    Consumer<List<Object>> edit = values -> {};
    int kind = random.nextInt(6);
    if (inner != null) {
      change = inner.change();
      fields.set(at, field.withType(inner.type()));
      edit = values -> values.set(at, nullOr(values.get(at), inner));
    } else if (kind == 0 && fields.size() > 1) {
      change = new ColumnChange.DropColumn(path, false);
      freedNames.add(fields.remove(at).name());
      edit = values -> values.remove(at);
    } else if (kind == 1) {
      String name = unusedName(fields);
      change = new ColumnChange.RenameColumn(path, name);
      freedNames.add(fields.set(at, field.withName(name)).name());
    } else if (kind == 2 && at > 0) {
      change = new ColumnChange.MoveColumn(path, Position.FIRST);
      Collections.rotate(fields.subList(0, at + 1), 1);
      edit = values -> Collections.rotate(values.subList(0, at + 1), 1);
    } else if (kind == 3) {
      String comment = field.comment() == null ? "New" : null;
      change = new ColumnChange.UpdateColumnComment(path, comment);
      fields.set(at, field.withComment(comment));
    } else if (kind == 4 && !field.nullable()) {
      change = new ColumnChange.UpdateColumnNullability(path, true);
      fields.set(at, field.withNullable(true));
    } else {
      Column added = columns.column(1).withNullable(true).withName(unusedName(fields));
      change = new ColumnChange.AddColumn(parent, added, Position.after(field.name()));
      fields.add(at + 1, added);
      edit = values -> values.add(at + 1, null);
    }
    return new Step(change, new Type.Struct(fields), editing(edit));
  }

  /** Null if the type can be neither widened nor entered. */
  private Step inside(Type type, List<String> path) {
    if (type instanceof Type.Struct struct) {
      return inStruct(struct, path);
    }
    if (type instanceof Type.ArrayOf array) {
      Step step = inside(array.element(), with(path, "element"));
      return step == null
          ? null
          : new Step(
              step.change(),
              new Type.ArrayOf(Column.NO_ID, step.type(), array.containsNull()),
              list -> ((List<?>) list).stream().map(element -> nullOr(element, step)).toList());
    }
    if (type instanceof Type.MapOf map) {
      Step step = inside(map.value(), with(path, "value"));
      return step == null
          ? null
          : new Step(
              step.change(),
              new Type.MapOf(
                  Column.NO_ID, map.key(), Column.NO_ID, step.type(), map.valueContainsNull()),
              entries -> mapValues((Map<?, ?>) entries, step));
    }
    Type wider = WIDER.get(type);
    return wider == null
        ? null
        : new Step(new ColumnChange.UpdateColumnType(path, wider), wider, RandomChanges::widen);
  }

  /** Often one that another field gave up, whose values must not come with it. */
  private String unusedName(List<Column> siblings) {
    List<String> free = new ArrayList<>(freedNames);
    siblings.forEach(sibling -> free.removeIf(sibling.name()::equals));
    return free.isEmpty() || random.nextBoolean() ? columns.column(0).name() : columns.pick(free);
  }

  private static Object widen(Object value) {
    if (value instanceof Integer number) {
      return number.longValue();
    }
    return value instanceof Float number ? (Object) number.doubleValue() : value;
  }

  private static UnaryOperator<Object> editing(Consumer<List<Object>> edit) {
    return value -> {
      Row row = (Row) value;
      List<Object> values =
          new ArrayList<>(IntStream.range(0, row.size()).mapToObj(row::get).toList());
      edit.accept(values);
      return Row.of(values.toArray());
    };
  }

  private static Map<Object, Object> mapValues(Map<?, ?> entries, Step step) {
    Map<Object, Object> mapped = new HashMap<>();
    entries.forEach((key, value) -> mapped.put(key, nullOr(value, step)));
    return mapped;
  }

  private static Object nullOr(Object value, Step step) {
    return value == null ? null : step.values().apply(value);
  }

  private static List<String> with(List<String> path, String last) {
    return Stream.concat(path.stream(), Stream.of(last)).toList();
  }
}
