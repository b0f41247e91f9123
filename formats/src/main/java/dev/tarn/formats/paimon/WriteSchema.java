package dev.tarn.formats.paimon;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Evolution;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.Snapshot;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.schema.SchemaValidation;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * The schema that a write's rows have. Paimon commits a schema apart from any snapshot, so a new
 * one waits until all files are written and checked, and is taken back if the snapshot then fails.
 */
final class WriteSchema {
  private final TableFolder folder;
  private final @Nullable CatalogCommit catalog;
  private final List<SchemaChange> changes;
  private final List<SchemaChange> undoing = new ArrayList<>();
  private final TableSchema before;
  private final TableSchema after;
  private boolean committed;

  /** A null {@code catalog} commits straight to the folder. */
  WriteSchema(
      TableFolder folder, TableInfo loaded, Evolution evolution, @Nullable CatalogCommit catalog) {
    this.folder = folder;
    this.catalog = catalog;
    this.before = folder.schema();
    if (!columnsOf(before).equals(loaded.columns())) {
      throw columnsChanged();
    }
    evolution.changes().forEach(change -> requireNoKey(change.path().get(0)));
    this.changes =
        evolution.changes().stream().flatMap(change -> SchemaChanges.of(change).stream()).toList();
    this.after = changes.isEmpty() ? before : evolved(loaded);
    for (ColumnChange change : evolution.changes()) {
      String[] path = change.path().toArray(String[]::new);
      undoing.add(
          0,
          change instanceof ColumnChange.AddColumn
              ? SchemaChange.dropColumn(path)
              : SchemaChange.updateColumnType(
                  path, typeAt(before.logicalRowType(), change.path()), true));
    }
  }

  static ConflictException columnsChanged() {
    return new ConflictException("its columns have changed since it was loaded");
  }

  /** The one that the table was loaded with. */
  TableSchema before() {
    return before;
  }

  TableSchema after() {
    return after;
  }

  List<Column> columns() {
    return columnsOf(after);
  }

  /** Commits the new schema, if there is one and that is still to do. */
  void commit() {
    if (committed || changes.isEmpty()) {
      return;
    }
    if (folder.schema().id() != before.id() || !commit(after, changes)) {
      throw new ConflictException("another writer altered it during the write; load it again");
    }
    committed = true;
  }

  /**
   * Gives the table its old columns again, in a further schema: the new one stays, since another
   * writer may have loaded it.
   *
   * @return false if it keeps the new ones, because another writer has built on them
   */
  boolean takeBack() {
    if (!committed) {
      return true;
    }
    Snapshot latest = folder.snapshots().latestSnapshot();
    if (folder.schema().id() != after.id() || (latest != null && isUsedIn(latest))) {
      return false;
    }
    return commit(with(after.id() + 1, before.fields(), after), undoing);
  }

  /** The same schema without defaults, which Paimon's writer would put in the place of nulls. */
  TableSchema keepingNulls() {
    return with(
        after.id(),
        after.fields().stream().map(field -> field.newDefaultValue(null)).toList(),
        after);
  }

  private boolean isUsedIn(Snapshot snapshot) {
    return folder
        .table()
        .store()
        .newScan()
        .withSnapshot(snapshot)
        .dropStats()
        .plan()
        .files()
        .stream()
        .anyMatch(entry -> entry.file().schemaId() == after.id());
  }

  private boolean commit(TableSchema next, List<SchemaChange> steps) {
    if (catalog == null) {
      return PaimonFailures.explained(() -> folder.schemas().commit(next));
    }
    catalog.alter(steps);
    return folder.schemas().schema(next.id()).fields().equals(next.fields());
  }

  private void requireNoKey(String column) {
    if (before.primaryKeys().contains(column) || before.partitionKeys().contains(column)) {
      throw new UnsupportedException(
          "its column '%s' would need a wider type, which Paimon gives no key or partition column; copy the table with CREATE TABLE AS and a CAST"
              .formatted(column));
    }
  }

  private TableSchema evolved(TableInfo table) {
    TableSchema next =
        SchemaChanges.apply(
            before,
            changes,
            true,
            Identifier.create(table.name().parent().last(), table.name().last()));
    KeptValues.require(before, changes, next);
    PaimonFailures.run(() -> SchemaValidation.validateTableSchema(next));
    return next;
  }

  private List<Column> columnsOf(TableSchema schema) {
    return PaimonSchemas.describe(schema.toSchema(), folder.location()).columns();
  }

  private static TableSchema with(long id, List<DataField> fields, TableSchema rest) {
    return new TableSchema(
        id,
        fields,
        rest.highestFieldId(),
        rest.partitionKeys(),
        rest.primaryKeys(),
        rest.options(),
        rest.comment());
  }

  private static DataType typeAt(DataType root, List<String> path) {
    DataType type = root;
    for (String name : path) {
      if (type instanceof ArrayType array) {
        type = array.getElementType();
      } else if (type instanceof MapType map) {
        type = name.equals("key") ? map.getKeyType() : map.getValueType();
      } else {
        type = ((RowType) type).getField(name).type();
      }
    }
    return type;
  }
}
