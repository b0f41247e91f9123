package dev.tarn.formats.iceberg;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Position;
import dev.tarn.core.format.Alteration;
import dev.tarn.json.Comments;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Type.PrimitiveType;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Applies neutral changes through Iceberg's own schema evolution. Each is made on a scratch table,
 * since it may build on the one before, and only the last schema reaches the real one.
 */
public final class Alter {
  private final TableOperations scratch;

  private Alter(TableMetadata base) {
    this.scratch =
        new ScratchOperations(
            new IcebergFileIO(), base, MetadataText.folder(base.location(), base.properties()));
  }

  static TableMetadata apply(TableMetadata base, Alteration alteration) {
    TableDefinition result = alteration.result();
    Map<String, String> properties = Comments.with(result.comment(), result.properties());
    PropertyUtil.validateCommitProperties(properties);
    ReservedProperties.refuse(properties, base.properties());
    if (base.currentSnapshot() != null
        && base.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
        && !properties.containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      throw new InvalidArgumentException(
          "The property '%s' cannot be removed: without it, files that were added to the table would be read into the wrong columns. Keep it, or set the other properties one by one."
              .formatted(TableProperties.DEFAULT_NAME_MAPPING));
    }
    Alter alter = new Alter(base.replaceProperties(properties));
    for (TableChange change : alteration.changes()) {
      if (!(change instanceof ColumnChange column)) {
        throw new UnsupportedException("Iceberg tables have no indexes or enforced keys.");
      }
      alter.apply(column);
    }
    return alter.after(base);
  }

  /** The metadata with other columns. Its {@code changes()} are what a commit has to send. */
  public static TableMetadata columns(TableMetadata base, List<ColumnChange> changes) {
    Alter alter = new Alter(base);
    changes.forEach(alter::apply);
    return alter.after(base);
  }

  private TableMetadata after(TableMetadata base) {
    TableMetadata changed = scratch.current();
    Map<String, String> set = new HashMap<>(changed.properties());
    set.entrySet().removeAll(base.properties().entrySet());
    Set<String> removed = new HashSet<>(base.properties().keySet());
    removed.removeAll(changed.properties().keySet());
    return TableMetadata.buildFrom(base)
        .upgradeFormatVersion(changed.formatVersion())
        .setCurrentSchema(changed.schema(), changed.lastColumnId())
        .setProperties(set)
        .removeProperties(removed)
        .build();
  }

  private void apply(ColumnChange change) {
    // Iceberg refuses a schema in which a dotted name could mean two fields.
    String name = String.join(".", change.path());
    try {
      UpdateSchema update = new BaseTable(scratch, "scratch").updateSchema();
      describe(update, change, name);
      update.commit();
    } catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
      throw new InvalidArgumentException(
          "Iceberg cannot change the column '%s' so: %s".formatted(name, e.getMessage()), e);
    }
  }

  private void describe(UpdateSchema update, ColumnChange change, String name) {
    TypeWriter types = TypeWriter.forTable(scratch.current().formatVersion());
    if (change instanceof ColumnChange.AddColumn add) {
      Types.NestedField field = types.field(add.column(), name);
      String parent = add.parent().isEmpty() ? null : String.join(".", add.parent());
      if (field.isOptional()) {
        update.addColumn(
            parent, field.name(), field.type(), field.doc(), field.writeDefaultLiteral());
      } else {
        update.addRequiredColumn(
            parent, field.name(), field.type(), field.doc(), field.writeDefaultLiteral());
      }
      if (!add.position().equals(Position.LAST)) {
        move(update, change.path(), add.position());
      }
    } else if (change instanceof ColumnChange.RenameColumn rename) {
      update.renameColumn(name, rename.newName());
    } else if (change instanceof ColumnChange.DropColumn) {
      requireUnusedByOldFiles(name);
      update.deleteColumn(name);
    } else if (change instanceof ColumnChange.UpdateColumnType retype) {
      if (!(types.type(retype.type(), name) instanceof PrimitiveType primitive)) {
        throw new IllegalArgumentException(
            "only a plain type can be widened. Change a nested type's fields one by one.");
      }
      update.updateColumn(name, primitive);
    } else if (change instanceof ColumnChange.UpdateColumnComment comment) {
      update.updateColumnDoc(name, comment.comment());
    } else if (change instanceof ColumnChange.UpdateColumnNullability nullability) {
      if (nullability.nullable()) {
        update.makeColumnOptional(name);
      } else {
        update.requireColumn(name);
      }
    } else if (change instanceof ColumnChange.UpdateColumnDefault value) {
      update.updateColumnDefault(
          name, types.defaultValue(value.value(), scratch.current().schema().findType(name), name));
    } else if (change instanceof ColumnChange.MoveColumn move) {
      move(update, change.path(), move.position());
    } else {
      throw new IllegalArgumentException("it has no auto-increment.");
    }
  }

  private void move(UpdateSchema update, List<String> path, Position position) {
    String name = String.join(".", path);
    String parent = String.join(".", path.subList(0, path.size() - 1));
    Types.StructType struct =
        path.size() == 1
            ? scratch.current().schema().asStruct()
            : scratch.current().schema().findType(parent).asStructType();
    List<String> others =
        struct.fields().stream()
            .map(Types.NestedField::name)
            .filter(other -> !other.equals(path.get(path.size() - 1)))
            .toList();
    int index = position.indexAmong(others);
    if (index == 0) {
      update.moveFirst(name);
    } else {
      update.moveAfter(name, (path.size() == 1 ? "" : parent + ".") + others.get(index - 1));
    }
  }

  /** Many readers fail on a manifest whose partition has lost its source. */
  private void requireUnusedByOldFiles(String name) {
    Set<Integer> dropped =
        TypeUtil.indexById(Types.StructType.of(scratch.current().schema().findField(name)))
            .keySet();
    if (!scratch.current().snapshots().isEmpty()
        && scratch.current().specs().stream()
            .flatMap(spec -> spec.fields().stream())
            .anyMatch(field -> dropped.contains(field.sourceId()))) {
      throw new IllegalArgumentException(
          "the table used to be partitioned by it. Rewrite the old files and remove that partition spec first.");
    }
  }
}
