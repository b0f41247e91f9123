package dev.tarn.providers.postgresql;

import dev.tarn.api.ColumnChange;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceTables;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A database's tables. Each list of changes is one transaction. */
record PostgresTables(Database database, Relations relations) implements SourceTables {
  static final String FORMAT = "postgresql";

  @Override
  public List<String> names(Name schema) {
    return relations.names(Relations.TABLES, schema);
  }

  @Override
  public Optional<Found<TableDefinition>> find(Name name) {
    return relations
        .find(Relations.TABLES, name)
        .map(
            table ->
                Found.of(describe(name, table), table.owner(), null, null).withId(table.oid()));
  }

  @Override
  public boolean exists(Name name) {
    return relations.find(Relations.TABLES, name).isPresent();
  }

  @Override
  public void create(Name name, TableDefinition table) {
    SqlTables.checkNew(FORMAT, name, table);
    SqlTables.checkProperties(FORMAT, table.properties(), List.of());
    database.execute(ObjectKind.TABLE, name, new Statements(name).create(table));
  }

  @Override
  public boolean isManaged(TableDefinition table) {
    return true;
  }

  @Override
  public void alter(Name name, Name target, Function<TableDefinition, Alteration> plan) {
    Relations.Relation table = load(name);
    TableDefinition before = describe(name, table);
    Alteration alteration = plan.apply(before);
    SqlTables.checkProperties(FORMAT, alteration.result().properties(), List.of());
    Statements statements = new Statements(name);
    Set<String> keys = new HashSet<>();
    before.layout().indexes().forEach(index -> keys.add(index.name()));
    List<String> all = new ArrayList<>();
    // Each is tried at its turn, before the statement at its place.
    Map<Integer, ColumnChange.UpdateColumnType> retypes = new HashMap<>();
    for (TableChange change : alteration.changes()) {
      // A foreign table's rows are elsewhere, and nothing rewrites them.
      if (change instanceof ColumnChange.UpdateColumnType retype
          && table.keyword().equals("TABLE")) {
        retypes.put(all.size(), retype);
      }
      if (change instanceof ColumnChange column) {
        all.addAll(statements.change(column));
      } else if (change instanceof TableChange.AddIndex add) {
        keys.add(add.index().name());
        all.add(statements.addKey(add.index()));
      } else if (change instanceof TableChange.DropIndex drop) {
        if (keys.remove(drop.name())) {
          all.add(
              statements.dropKey(
                  drop.name(), relations.bareIndexes(name, table).contains(drop.name())));
        } else if (!drop.ifExists()) {
          throw SqlTables.noSuchKey(name, drop.name());
        }
      }
    }
    if (!Objects.equals(before.comment(), alteration.result().comment())) {
      all.add(statements.comment(table.keyword(), alteration.result().comment()));
    }
    all.addAll(statements.move(target));
    database.transaction(
        ObjectKind.TABLE,
        name,
        session -> {
          for (int place = 0; place < all.size(); place++) {
            ColumnChange.UpdateColumnType retype = retypes.get(place);
            if (retype != null) {
              Retyping.requireLossless(session, name, retype);
            }
            session.execute(all.get(place));
          }
        });
  }

  @Override
  public void drop(Name name, boolean purge) {
    database.execute(
        ObjectKind.TABLE,
        name,
        List.of("DROP " + load(name).keyword() + " " + Quotes.relation(name)));
  }

  private Relations.Relation load(Name name) {
    return relations
        .find(Relations.TABLES, name)
        .orElseThrow(() -> new NotFoundException(ObjectKind.TABLE, name));
  }

  private TableDefinition describe(Name name, Relations.Relation table) {
    return new TableDefinition(
        FORMAT,
        null,
        relations.columns(name, table),
        relations.keys(name, table),
        table.comment(),
        Map.of());
  }
}
