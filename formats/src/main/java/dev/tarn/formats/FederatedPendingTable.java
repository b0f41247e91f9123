package dev.tarn.formats;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * A pending table of a federated catalog. A source hides no table, so until the rows are in, it has
 * a property by which the next try knows that it may take its place.
 */
final class FederatedPendingTable implements PendingTable {
  private static final String UNFINISHED = "tarn.unfinished-load";

  private final Tarn tarn;
  private final TableInfo table;
  private boolean filled;

  FederatedPendingTable(Tarn tarn, Name name, TableDefinition definition) {
    this.tarn = tarn;
    // A table that is only registered has its rows already, and keeps its own properties.
    this.table =
        definition.columns().isEmpty()
            ? tarn.tables().create(name, definition)
            : createMarked(name, definition);
  }

  @Override
  public List<Column> columns() {
    return table.columns();
  }

  @Override
  public Created create(Iterator<Row> rows) {
    TableRows.Appended appended;
    try {
      appended = tarn.rows(table).append(rows);
    } catch (OutcomeUnknownException e) {
      // The rows may be in the table.
      filled = true;
      throw e;
    }
    filled = true;
    try {
      return new Created(
          table.properties().containsKey(UNFINISHED)
              ? tarn.tables().alter(table.name(), List.of(Change.removeProperty(UNFINISHED)))
              : table,
          appended);
    } catch (TarnException e) {
      // The table is whole, and the property means nothing on one that has a version.
      return new Created(table, appended);
    }
  }

  @Override
  public void close() {
    if (filled) {
      return;
    }
    if (!table.properties().containsKey(UNFINISHED)) {
      tarn.tables().drop(table.name());
    } else {
      removeIfUnfinished(table.name());
    }
  }

  private TableInfo createMarked(Name name, TableDefinition definition) {
    Map<String, String> properties = new HashMap<>(definition.properties());
    properties.put(UNFINISHED, "true");
    TableDefinition marked =
        new TableDefinition(
            definition.format(),
            definition.location(),
            definition.columns(),
            definition.layout(),
            definition.comment(),
            properties);
    try {
      return tarn.tables().create(name, marked);
    } catch (AlreadyExistsException taken) {
      if (!removeIfUnfinished(name)) {
        throw taken;
      }
      return tarn.tables().create(name, marked);
    }
  }

  private boolean removeIfUnfinished(Name name) {
    try {
      TableInfo found = tarn.tables().load(name);
      if (!found.properties().containsKey(UNFINISHED) || !tarn.rows(found).history().isEmpty()) {
        return false;
      }
      if (found.managed()) {
        tarn.tables().purge(name);
      } else {
        tarn.tables().drop(name);
      }
      return true;
    } catch (NotFoundException | ForbiddenException e) {
      // The name is a view's, or the table is someone else's.
      return false;
    }
  }
}
