package dev.tarn.api;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change to a table. A list of changes applies in order, whole or not at all, and the rows that
 * the table has stay readable. What the table's format cannot do is refused.
 */
public sealed interface TableChange
    permits Change,
        Move,
        ColumnChange,
        TableChange.AddIndex,
        TableChange.DropIndex,
        TableChange.Redefine {
  static TableChange setOption(String key, String value) {
    return Change.setProperty(key, value);
  }

  static TableChange removeOption(String key) {
    return Change.removeProperty(key);
  }

  static TableChange updateComment(@Nullable String comment) {
    return Change.updateComment(comment);
  }

  /** Adds a nullable column after the others. */
  static TableChange addColumn(String name, Type type) {
    return addColumn(name, type, null, Position.LAST);
  }

  /** Adds a nullable column. */
  static TableChange addColumn(
      String name, Type type, @Nullable String comment, Position position) {
    return addColumn(List.of(), Column.of(name, type, comment), position);
  }

  /** Adds a field to the struct that {@code parent} leads to. */
  static TableChange addColumn(List<String> parent, Column field, Position position) {
    return new ColumnChange.AddColumn(parent, field, position);
  }

  static TableChange renameColumn(String name, String newName) {
    return renameColumn(List.of(name), newName);
  }

  static TableChange renameColumn(List<String> path, String newName) {
    return new ColumnChange.RenameColumn(path, newName);
  }

  static TableChange dropColumn(String name) {
    return dropColumn(List.of(name));
  }

  static TableChange dropColumn(List<String> path) {
    return new ColumnChange.DropColumn(path, false);
  }

  static TableChange updateColumnComment(String name, @Nullable String comment) {
    return updateColumnComment(List.of(name), comment);
  }

  static TableChange updateColumnComment(List<String> path, @Nullable String comment) {
    return new ColumnChange.UpdateColumnComment(path, comment);
  }

  static TableChange updateColumnType(String name, Type type) {
    return updateColumnType(List.of(name), type);
  }

  static TableChange updateColumnType(List<String> path, Type type) {
    return new ColumnChange.UpdateColumnType(path, type);
  }

  static TableChange updateColumnPosition(String name, Position position) {
    return updateColumnPosition(List.of(name), position);
  }

  static TableChange updateColumnPosition(List<String> path, Position position) {
    return new ColumnChange.MoveColumn(path, position);
  }

  static TableChange updateColumnNullability(String name, boolean nullable) {
    return updateColumnNullability(List.of(name), nullable);
  }

  static TableChange updateColumnNullability(List<String> path, boolean nullable) {
    return new ColumnChange.UpdateColumnNullability(path, nullable);
  }

  /**
   * Replaces all of a native Hive table but its name and its partition columns, as a metastore's
   * clients do. No file is moved or checked, and partitions keep their folders and formats.
   *
   * @param definition with no location, the table keeps its own
   * @param cascade whether partitions take the new columns too
   */
  record Redefine(TableDefinition definition, boolean cascade) implements TableChange {
    public Redefine {
      requireNonNull(definition, "definition");
    }
  }

  /** Adds a key. */
  record AddIndex(Layout.Index index) implements TableChange {
    public AddIndex {
      requireNonNull(index, "index");
    }
  }

  /** Removes the key that has this name. */
  record DropIndex(String name, boolean ifExists) implements TableChange {
    public DropIndex {
      requireNonNull(name, "name");
    }
  }
}
