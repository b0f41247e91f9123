package dev.tarn.formats.rows;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.RowAccess;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;

/** The Java API's way to rows. */
public final class FormatRowAccess implements RowAccess {
  public FormatRowAccess() {}

  @Override
  public TableRows open(Tarn tarn, TableInfo table) {
    return Tables.open(tarn, table);
  }

  @Override
  public PendingTable begin(Tarn tarn, Name name, TableDefinition definition) {
    return Tables.begin(tarn, name, definition);
  }
}
