package dev.tarn.api.spi;

import dev.tarn.api.Tarn;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableInfo;

/** Implements {@link Tarn#rows}. */
public interface RowAccess {
  TableRows open(Tarn tarn, TableInfo table);
}
