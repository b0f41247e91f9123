package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** A source's tables. */
final class FederatedTables implements Tables {
  private final Visit visit;
  private final FederatedMembers<TableDefinition, SourceTables> tables;

  FederatedTables(Visit visit) {
    this.visit = visit;
    this.tables = new FederatedMembers<>(visit, ObjectKind.TABLE, visit.source().tables());
  }

  @Override
  public TableInfo create(Name name, TableDefinition definition) {
    return add(visit.fold(name), free -> tables.require().create(free, definition));
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    return add(visit.fold(name), free -> tables.require().register(free, definition));
  }

  @Override
  public TableInfo load(Name given) {
    Name name = visit.fold(given);
    return describe(name, tables.load(name));
  }

  @Override
  public TableInfo loadById(UUID id) {
    return new FederatedSchemas(visit)
        .descendants(visit.catalog().name())
        .filter(schema -> FederatedIds.mayBeIn(id, visit.catalog().id(), schema))
        .flatMap(
            schema ->
                tables.objects().stream()
                    .flatMap(all -> all.names(schema).stream())
                    .map(schema::child))
        .filter(name -> visit.idOf(ObjectKind.TABLE, name).equals(id))
        .findFirst()
        .map(this::load)
        .orElseThrow(() -> Tree.noSuchId(ObjectKind.TABLE, id));
  }

  @Override
  public Page<TableInfo> list(Name given, PageRequest page) {
    Name schema = visit.fold(given);
    return Visit.described(tables.names(schema, page), name -> listed(schema.child(name)));
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return tables.names(visit.fold(schema), page);
  }

  @Override
  public TableInfo alter(Name given, List<? extends TableChange> changes) {
    Name name = visit.fold(given);
    return visit.changing(
        ObjectKind.TABLE,
        name,
        () -> {
          SourceTables all = tables.existing(name);
          Name target = tables.target(name, changes);
          all.alter(name, target, table -> Alterations.of(table, changes));
          return load(target);
        });
  }

  @Override
  public void drop(Name given) {
    Name name = visit.fold(given);
    tables.existing(name).drop(name, false);
  }

  @Override
  public void purge(Name given) {
    Name name = visit.fold(given);
    tables.existing(name).drop(name, true);
  }

  private TableInfo add(Name name, Consumer<Name> create) {
    return visit.changing(
        ObjectKind.TABLE,
        name,
        () -> {
          visit.requireFree(ObjectKind.TABLE, name);
          create.accept(name);
          return load(name);
        });
  }

  /**
   * A table whose files are lost is listed by its name alone, so that it does not hide the rest.
   */
  private Optional<TableInfo> listed(Name name) {
    try {
      return tables.find(name).map(found -> describe(name, found));
    } catch (StorageException | UnsupportedException e) {
      return Optional.of(
          describe(name, Found.of(TableDefinition.of(TableDefinition.SOURCE_FORMAT, List.of()))));
    }
  }

  private TableInfo describe(Name name, Found<TableDefinition> found) {
    return new TableInfo(
        visit.idOf(ObjectKind.TABLE, name),
        name,
        found.definition(),
        tables.require().isManaged(found.definition()),
        visit.auditOf(found));
  }
}
