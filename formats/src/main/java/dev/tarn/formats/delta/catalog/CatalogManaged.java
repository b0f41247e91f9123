package dev.tarn.formats.delta.catalog;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.format.TableState;
import dev.tarn.json.delta.CommitTail;
import java.util.Optional;

/**
 * Tells whether a table's commits go through the catalog, so that its log's folder may lag behind.
 * Every load asks, so this may load no library.
 */
public final class CatalogManaged {
  private CatalogManaged() {}

  public static boolean is(TableState state) {
    return state.marks().containsKey(Ledger.TABLE);
  }

  /** For those who see only a table's description. */
  public static boolean is(TableInfo table) {
    return table.managed()
        ? table.id().toString().equalsIgnoreCase(table.properties().get(ManagedContract.TABLE_ID))
        : isDeclared(table.definition());
  }

  /** Whether a table says that some catalog decides its commits, as an imported one may. */
  public static boolean isDeclared(TableDefinition table) {
    return table.properties().containsKey(ManagedContract.TABLE_ID)
        && table.properties().containsKey("delta.feature.catalogManaged");
  }

  /** Where the log of a catalog-managed table ends. */
  public static Optional<CommitTail> tail(TableState state) {
    return Ledger.of(state).map(Ledger::tail);
  }
}
