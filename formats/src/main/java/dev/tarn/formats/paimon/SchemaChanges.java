package dev.tarn.formats.paimon;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Position;
import dev.tarn.api.type.Type;
import dev.tarn.core.format.Alteration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaManager;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.utils.LazyField;

/**
 * Neutral changes as Paimon's own, so that its rules hold whichever door a change comes through.
 */
public final class SchemaChanges {
  private SchemaChanges() {}

  /** The changes that make {@code before} what an alteration asks for, in order. */
  public static List<SchemaChange> of(TableDefinition before, Alteration alteration) {
    TableDefinition after = alteration.result();
    List<SchemaChange> changes = new ArrayList<>();
    before.properties().keySet().stream()
        .filter(key -> !after.properties().containsKey(key))
        .forEach(key -> changes.add(SchemaChange.removeOption(key)));
    alteration.changes().forEach(change -> changes.addAll(of(change)));
    after
        .properties()
        .forEach(
            (key, value) -> {
              if (!value.equals(before.properties().get(key))) {
                changes.add(SchemaChange.setOption(key, value));
              }
            });
    if (!Objects.equals(before.comment(), after.comment())) {
      changes.add(SchemaChange.updateComment(after.comment()));
    }
    return changes;
  }

  /**
   * The schema after some changes. Paimon carries a rename over to the keys and options only at the
   * end of a list, and fails on two renames in one struct, so each rename ends a list of its own.
   */
  static TableSchema apply(
      TableSchema before, List<SchemaChange> changes, boolean hasSnapshots, Identifier table) {
    TableSchema schema = before;
    List<SchemaChange> batch = new ArrayList<>();
    for (Iterator<SchemaChange> next = changes.iterator(); next.hasNext(); ) {
      SchemaChange change = requireInPlace(next.next());
      batch.add(change);
      if (change instanceof SchemaChange.RenameColumn || !next.hasNext()) {
        TableSchema base = schema;
        schema =
            PaimonFailures.explained(
                () ->
                    SchemaManager.generateTableSchema(
                        base,
                        batch,
                        new LazyField<>(() -> hasSnapshots),
                        new LazyField<>(() -> table)));
        batch.clear();
      }
    }
    return new TableSchema(
        before.id() + 1,
        schema.fields(),
        schema.highestFieldId(),
        schema.partitionKeys(),
        schema.primaryKeys(),
        schema.options(),
        schema.comment());
  }

  private static SchemaChange requireInPlace(SchemaChange change) {
    if (change instanceof SchemaChange.SetOption set
        && set.key().equalsIgnoreCase(CoreOptions.PATH.key())) {
      throw new InvalidArgumentException("Change path is not supported yet.");
    }
    return change;
  }

  static List<SchemaChange> of(TableChange change) {
    if (change instanceof TableChange.DropIndex drop) {
      return drop.name().equals(PaimonSchemas.KEY_NAME)
          ? List.of(SchemaChange.dropPrimaryKey())
          : List.of();
    }
    if (!(change instanceof ColumnChange column)) {
      throw new InvalidArgumentException(
          "A Paimon table gets its primary key when it is created, and has no other index.");
    }
    String[] path = column.path().toArray(String[]::new);
    if (column instanceof ColumnChange.AddColumn add) {
      DataField field = field(add.column());
      SchemaChange added =
          SchemaChange.addColumn(
              path, field.type(), field.description(), move(field.name(), add.position()));
      return field.defaultValue() == null
          ? List.of(added)
          : List.of(added, SchemaChange.updateColumnDefaultValue(path, field.defaultValue()));
    }
    return List.of(of(column, path));
  }

  private static SchemaChange of(ColumnChange change, String[] path) {
    String name = String.join(".", path);
    if (change instanceof ColumnChange.RenameColumn rename) {
      return SchemaChange.renameColumn(path, rename.newName());
    }
    if (change instanceof ColumnChange.DropColumn) {
      return SchemaChange.dropColumn(path);
    }
    if (change instanceof ColumnChange.UpdateColumnType update) {
      return SchemaChange.updateColumnType(
          path, field(Column.of(name, update.type())).type(), true);
    }
    if (change instanceof ColumnChange.UpdateColumnComment update) {
      return SchemaChange.updateColumnComment(path, update.comment());
    }
    if (change instanceof ColumnChange.UpdateColumnNullability update) {
      return SchemaChange.updateColumnNullability(path, update.nullable());
    }
    if (change instanceof ColumnChange.UpdateColumnDefault update) {
      return SchemaChange.updateColumnDefaultValue(
          path,
          field(Column.of(name, Type.STRING).withDefaultValue(update.value())).defaultValue());
    }
    if (change instanceof ColumnChange.MoveColumn move && path.length == 1) {
      return SchemaChange.updateColumnPosition(move(name, move.position()));
    }
    throw new InvalidArgumentException(
        "Paimon cannot change the column '%s' so: it %s."
            .formatted(
                name,
                change instanceof ColumnChange.MoveColumn
                    ? "moves top-level columns only"
                    : "has no auto-increment"));
  }

  private static SchemaChange.Move move(String column, Position position) {
    return switch (position.kind()) {
      case FIRST -> SchemaChange.Move.first(column);
      case LAST -> SchemaChange.Move.last(column);
      case BEFORE -> SchemaChange.Move.before(column, position.sibling());
      case AFTER -> SchemaChange.Move.after(column, position.sibling());
    };
  }

  private static DataField field(Column column) {
    return PaimonSchemas.fields(List.of(column)).get(0);
  }
}
