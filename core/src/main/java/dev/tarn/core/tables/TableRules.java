package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.TableChange;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import dev.tarn.core.definitions.Columns;
import dev.tarn.core.members.ProvidedMemberRules;
import dev.tarn.core.provider.Router;
import dev.tarn.core.storage.Location;
import dev.tarn.core.tags.TagRules;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** What holds for tables whatever their provider. */
public final class TableRules extends ProvidedMemberRules<TableDefinition, TableInfo, TableChange>
    implements Tables {
  public TableRules(Router router) {
    super(router, ObjectKind.TABLE);
  }

  @Override
  protected Tables provided(Name within) {
    return router.tables(within);
  }

  @Override
  protected void check(Name name, TableDefinition definition) {
    Columns.check(definition);
    router.places().requireAll(name, Stream.ofNullable(definition.location()).toList(), List::of);
    router.places().requireIn(name, definition.properties(), List::of);
  }

  @Override
  protected List<Location> folders(Name name) {
    return Stream.ofNullable(provided(name).load(name).location()).map(Location::parse).toList();
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    return creating(
        name,
        definition,
        () -> {
          TableDocumentRules.requireMayRegister(router, name);
          return provided(name).register(name, definition);
        });
  }

  @Override
  public TableInfo loadById(UUID id) {
    return router.guard().seenById(ObjectKind.TABLE, router.tables(id).loadById(id));
  }

  @Override
  public TableInfo alter(Name name, List<? extends TableChange> changes) {
    TableInfo altered = super.alter(name, changes);
    new TagRules(router).follow(altered.name(), changes);
    return altered;
  }

  @Override
  public void purge(Name name) {
    dropping(name, () -> provided(name).purge(name));
  }
}
