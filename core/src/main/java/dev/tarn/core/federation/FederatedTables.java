package dev.tarn.core.federation;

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
import dev.tarn.core.definitions.Alterations;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/** A source's tables. */
final class FederatedTables implements Tables {
  private final SourceCall call;
  private final FederatedMembers<TableDefinition, SourceTables> tables;

  FederatedTables(SourceCall call) {
    this.call = call;
    this.tables = new FederatedMembers<>(call, ObjectKind.TABLE, call.source().tables());
  }

  @Override
  public TableInfo create(Name name, TableDefinition definition) {
    return add(call.fold(name), free -> tables.require().create(free, definition));
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    return add(call.fold(name), free -> tables.require().register(free, definition));
  }

  @Override
  public TableInfo load(Name given) {
    Name name = call.fold(given);
    return describe(name, tables.load(name));
  }

  @Override
  public TableInfo loadById(UUID id) {
    return new FederatedSchemas(call)
        .descendants(call.catalog().name())
        .filter(schema -> FederatedIds.mayBeIn(id, call.catalog().id(), schema))
        .flatMap(
            schema ->
                tables.objects().stream()
                    .flatMap(all -> all.names(schema).stream())
                    .map(schema::child))
        .filter(name -> call.idOf(ObjectKind.TABLE, name).equals(id))
        .findFirst()
        .map(this::load)
        .orElseThrow(() -> Tree.noSuchId(ObjectKind.TABLE, id));
  }

  @Override
  public Page<TableInfo> list(Name given, PageRequest page) {
    Name schema = call.fold(given);
    return SourceCall.described(tables.names(schema, page), name -> listed(schema.child(name)));
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return tables.names(call.fold(schema), page);
  }

  @Override
  public TableInfo alter(Name given, List<? extends TableChange> changes) {
    Name name = call.fold(given);
    return call.changing(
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
    Name name = call.fold(given);
    tables.existing(name).drop(name, false);
  }

  @Override
  public void purge(Name given) {
    Name name = call.fold(given);
    tables.existing(name).drop(name, true);
  }

  private TableInfo add(Name name, Consumer<Name> create) {
    return call.changing(
        ObjectKind.TABLE,
        name,
        () -> {
          call.requireFree(ObjectKind.TABLE, name);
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
        call.idOf(ObjectKind.TABLE, name),
        name,
        found.definition(),
        tables.require().isManaged(found.definition()),
        call.auditOf(found));
  }

  @Override
  public TableInfo convert(Name name, String format) {
    throw new UnsupportedException(
        "Table %s is in a federated catalog, whose source would go on taking its files for its rows. Import it into a native catalog, and convert it there."
            .formatted(name.display()));
  }
}
