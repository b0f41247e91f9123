package dev.tarn.core.definitions;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Applies one change to a table's columns. An array's element and a map's key and value are treated
 * as fields that can be neither added, renamed, moved nor dropped.
 */
final class ColumnEdits {
  private final ColumnChange change;
  private final List<String> path;

  private ColumnEdits(ColumnChange change) {
    this.change = change;
    this.path = change.path();
  }

  static TableDefinition apply(TableDefinition table, ColumnChange change) {
    Type.Struct edited =
        (Type.Struct) new ColumnEdits(change).edit(new Type.Struct(table.columns()), 0);
    Layout layout = table.layout();
    if (change instanceof ColumnChange.RenameColumn rename) {
      layout = LayoutEdits.renamed(layout, rename.path(), rename.newName());
    } else if (change instanceof ColumnChange.DropColumn) {
      layout = LayoutEdits.without(layout, change.path());
    }
    return table.withColumns(edited.fields()).withLayout(layout);
  }

  /** The type that holds the field named at {@code depth} of the path, after the change. */
  private Type edit(Type holder, int depth) {
    List<Column> fields = new ArrayList<>(fieldsOf(holder));
    int index = names(fields).indexOf(path.get(depth));
    boolean last = depth == path.size() - 1;
    if (last && change instanceof ColumnChange.AddColumn add) {
      requireStruct(holder);
      requireUnused(fields, add.column().name());
      fields.add(add.position().indexAmong(names(fields)), add.column());
    } else if (index < 0) {
      if (change instanceof ColumnChange.DropColumn drop && drop.ifExists()) {
        return holder;
      }
      throw new InvalidArgumentException(
          "There is no column '%s'.".formatted(String.join(".", path.subList(0, depth + 1))));
    } else if (last) {
      editField(holder, fields, index);
    } else {
      Column field = fields.get(index);
      replace(fields, index, field.withType(edit(field.type(), depth + 1)));
    }
    return withFields(holder, fields);
  }

  private void editField(Type holder, List<Column> fields, int index) {
    Column field = fields.get(index);
    if (change instanceof ColumnChange.UpdateColumnType update) {
      replace(fields, index, field.withType(update.type()));
      return;
    }
    if (change instanceof ColumnChange.UpdateColumnNullability update) {
      if (holder instanceof Type.MapOf && index == 0 && update.nullable()) {
        throw refusal("a map's keys are never null");
      }
      replace(fields, index, field.withNullable(update.nullable()));
      return;
    }
    requireStruct(holder);
    if (change instanceof ColumnChange.DropColumn) {
      if (fields.size() == 1) {
        throw refusal("it is the only one left");
      }
      fields.remove(index);
    } else if (change instanceof ColumnChange.MoveColumn move) {
      fields.remove(index);
      fields.add(move.position().indexAmong(names(fields)), field);
    } else if (change instanceof ColumnChange.RenameColumn rename) {
      if (!rename.newName().equals(field.name())) {
        requireUnused(fields, rename.newName());
      }
      replace(fields, index, field.withName(rename.newName()));
    } else if (change instanceof ColumnChange.UpdateColumnComment update) {
      replace(fields, index, field.withComment(update.comment()));
    } else if (change instanceof ColumnChange.UpdateColumnDefault update) {
      replace(fields, index, field.withDefaultValue(update.value()));
    } else {
      replace(
          fields,
          index,
          field.withAutoIncrement(
              ((ColumnChange.UpdateColumnAutoIncrement) change).autoIncrement()));
    }
  }

  /** A field whose meaning stays keeps its spelling. */
  private static void replace(List<Column> fields, int index, Column changed) {
    if (!changed.withSpelling(fields.get(index).spelling()).equals(fields.get(index))) {
      fields.set(index, changed);
    }
  }

  private static List<Column> fieldsOf(Type type) {
    if (type instanceof Type.ArrayOf array) {
      return List.of(Column.of("element", array.element()).withNullable(array.containsNull()));
    }
    if (type instanceof Type.MapOf map) {
      return List.of(
          Column.of("key", map.key()).notNull(),
          Column.of("value", map.value()).withNullable(map.valueContainsNull()));
    }
    return type instanceof Type.Struct struct ? struct.fields() : List.of();
  }

  private static Type withFields(Type type, List<Column> fields) {
    if (type instanceof Type.ArrayOf array) {
      return new Type.ArrayOf(array.elementId(), fields.get(0).type(), fields.get(0).nullable());
    }
    if (type instanceof Type.MapOf map) {
      return new Type.MapOf(
          map.keyId(),
          fields.get(0).type(),
          map.valueId(),
          fields.get(1).type(),
          fields.get(1).nullable());
    }
    return new Type.Struct(fields);
  }

  private static List<String> names(List<Column> fields) {
    return fields.stream().map(Column::name).toList();
  }

  private void requireStruct(Type holder) {
    if (!(holder instanceof Type.Struct)) {
      throw refusal(
          "'%s' is %s, not a struct"
              .formatted(String.join(".", path.subList(0, path.size() - 1)), holder));
    }
  }

  private void requireUnused(List<Column> fields, String name) {
    if (names(fields).contains(name)) {
      throw refusal("there already is a column '" + name + "'");
    }
  }

  private InvalidArgumentException refusal(String reason) {
    return new InvalidArgumentException(
        "The column '%s' cannot be changed so: %s.".formatted(String.join(".", path), reason));
  }
}
