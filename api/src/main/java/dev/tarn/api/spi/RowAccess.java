package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;

/** Implements {@link Tarn#rows} and {@link Tarn#beginTable}. */
public interface RowAccess {
  TableRows open(Tarn tarn, TableInfo table);

  PendingTable begin(Tarn tarn, Name name, TableDefinition definition);
}
