package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.TableChange;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import java.util.List;
import java.util.UUID;

/** What holds for tables whatever their provider. */
final class TableRules implements Tables {
  private final Router router;

  TableRules(Router router) {
    this.router = router;
  }

  @Override
  public TableInfo create(Name name, TableDefinition definition) {
    return checked(name, definition).create(name, definition);
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    return checked(name, definition).register(name, definition);
  }

  @Override
  public TableInfo load(Name name) {
    return router.tables(name).load(name);
  }

  @Override
  public TableInfo loadById(UUID id) {
    return router.tables(id).loadById(id);
  }

  @Override
  public Page<TableInfo> list(Name schema, PageRequest page) {
    return router.tables(schema).list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return router.tables(schema).names(schema, page);
  }

  @Override
  public TableInfo alter(Name name, List<? extends TableChange> changes) {
    Names.checkShape(ObjectKind.TABLE, name);
    return router.tables(name).alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    router.tables(name).drop(name);
  }

  @Override
  public void purge(Name name) {
    router.tables(name).purge(name);
  }

  private Tables checked(Name name, TableDefinition definition) {
    Names.checkShape(ObjectKind.TABLE, name);
    Columns.check(definition);
    return router.tables(name);
  }
}
