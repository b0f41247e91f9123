package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import java.nio.file.Path;

/** Implements {@link Tarn#rows} and {@link Tarn#beginTable}. */
public interface RowAccess {
  TableRows open(Tarn tarn, TableInfo table);

  PendingTable begin(Tarn tarn, Name name, TableDefinition definition);

  /**
   * Opens a table for a server that shows it to someone else. The caller must be allowed to read
   * its files.
   */
  Glimpse glimpse(Tarn tarn, TableInfo table, Glimpse.Bounds bounds);

  /** About the bytes of memory that reading a local Parquet file takes, however small it is. */
  long memoryToRead(Path parquetFile);
}
