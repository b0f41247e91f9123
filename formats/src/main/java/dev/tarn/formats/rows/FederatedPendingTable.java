package dev.tarn.formats.rows;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.formats.table.Operation;
import dev.tarn.formats.table.Removal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A pending table of a federated catalog. A source hides no table, so until the rows are in, it has
 * a property by which the next try knows that it may take its place.
 */
final class FederatedPendingTable implements NewTable {
  private static final String UNFINISHED = "tarn.unfinished-load";

  private final String claim = UUID.randomUUID().toString();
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
  public <E extends Exception> Created fill(Contents<E> contents) throws E {
    TableRows.Appended appended;
    try {
      appended = Tables.open(tarn, table).write(Operation.CREATE, Removal.NOTHING, contents);
    } catch (OutcomeUnknownException e) {
      // The rows may be in the table.
      filled = true;
      throw e;
    }
    filled = true;
    if (table.properties().containsKey(UNFINISHED) && !isOurs()) {
      throw new OutcomeUnknownException(
          "Another load is creating %s too, and may have replaced the table that these rows went into. Look at the table before you try again."
              .formatted(table.name().display()));
    }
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
    } else if (isOurs()) {
      removeIfUnfinished(table.name());
    }
  }

  private TableInfo createMarked(Name name, TableDefinition definition) {
    Map<String, String> properties = new HashMap<>(definition.properties());
    properties.put(UNFINISHED, claim);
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

  private boolean isOurs() {
    try {
      return claim.equals(tarn.tables().load(table.name()).properties().get(UNFINISHED));
    } catch (NotFoundException e) {
      return false;
    }
  }

  private boolean isUnfinished(TableInfo found) {
    return found.properties().containsKey(UNFINISHED) && tarn.rows(found).history().isEmpty();
  }

  /**
   * The table's maker may still be at work. It commits and then looks at the claim, and this claims
   * and then looks for a commit, so at least one of the two learns of the other.
   */
  private boolean removeIfUnfinished(Name name) {
    try {
      if (!isUnfinished(tarn.tables().load(name))) {
        return false;
      }
      TableInfo found = tarn.tables().alter(name, List.of(Change.setProperty(UNFINISHED, claim)));
      if (!isUnfinished(found)) {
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
