package dev.tarn.formats;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.PendingTable;
import dev.tarn.api.rows.TableRows;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.spi.Glimpse;
import dev.tarn.api.spi.RowAccess;
import dev.tarn.api.spi.Staging;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.formats.delta.DeltaFormat;
import dev.tarn.formats.delta.DeltaRows;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.iceberg.rows.IcebergRows;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.formats.paimon.PaimonRows;
import dev.tarn.formats.parquet.ReadingMemory;
import dev.tarn.formats.plain.ParquetRows;
import dev.tarn.formats.rows.Failures;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import dev.tarn.storage.routing.BoundedStorage;
import dev.tarn.storage.routing.LeasedStorage;
import dev.tarn.storage.routing.Stores;
import java.nio.file.Path;

/** Opens a table's rows with the code for its format. */
public final class FormatRowAccess implements RowAccess {
  public FormatRowAccess() {}

  @Override
  public TableRows open(Tarn tarn, TableInfo table) {
    return open(tarn, tarn.commits(), table, new DataRef.OfTable(table.name()));
  }

  @Override
  public PendingTable begin(Tarn tarn, Name name, TableDefinition definition) {
    CatalogInfo catalog = tarn.catalogs().load(name.prefix(2));
    if (catalog.federated()) {
      if (!catalog.provider().startsWith("lakehouse-")) {
        throw new UnsupportedException(
            "The rows of %s would be in a %s catalog, and Tarn writes those of Delta, Iceberg and Paimon tables only; use an engine such as Spark."
                .formatted(name.display(), catalog.provider()));
      }
      return new FederatedPendingTable(tarn, name, definition);
    }
    Staging.Staged staged = tarn.staging().stage(name, definition);
    DataRef data = new DataRef.OfNewTable(name, requireNonNull(staged.table().location()));
    return new StagedTable(
        tarn.staging(), staged, commits -> open(tarn, commits, staged.table(), data));
  }

  private static TableRows open(Tarn tarn, Commits commits, TableInfo table, DataRef data) {
    Location folder = table.location() == null ? null : Location.parse(table.location());
    // No code reaches such files, so each format says at once what it cannot do.
    if (folder == null || (!folder.isLocal() && Stores.of(folder).isEmpty())) {
      return open(tarn, commits, table, LocalStorage.INSTANCE);
    }
    if (folder.isLocal()) {
      // Refuses a format without rows before any call.
      var unused = open(tarn, commits, table, LocalStorage.INSTANCE);
    }
    return new LeasedRows(
        mode -> open(tarn, commits, table, LeasedStorage.of(tarn.leases(), data, folder, mode)));
  }

  @Override
  public Glimpse glimpse(Tarn tarn, TableInfo table, Glimpse.Bounds bounds) {
    DataRef data = new DataRef.OfTable(table.name());
    Location folder = Location.parse(tarn.leases().lease(data, AccessMode.READ).url());
    Storage storage =
        new BoundedStorage(
            LeasedStorage.of(tarn.leases(), data, folder, AccessMode.READ),
            folder,
            bounds.confined(),
            bounds.bytes());
    return new TableGlimpse(open(tarn, tarn.commits(), table, storage));
  }

  @Override
  public long memoryToRead(Path parquetFile) {
    return Failures.explain("read " + parquetFile, () -> ReadingMemory.of(parquetFile));
  }

  private static TableRows open(Tarn tarn, Commits commits, TableInfo table, Storage storage) {
    if (table.format().equals(DeltaFormat.NAME)) {
      return DeltaRows.open(table, storage).through(commits);
    }
    if (table.format().equals(IcebergFormat.NAME)) {
      return IcebergRows.open(commits, table, storage);
    }
    if (table.format().equals(PaimonFormat.NAME)) {
      return PaimonRows.open(tarn, table, storage);
    }
    if (table.format().equals(ParquetRows.FORMAT)) {
      return ParquetRows.open(table, storage);
    }
    throw new UnsupportedException(
        "Table %s has the format %s, and this takes a Delta, Iceberg or Paimon table; use an engine such as Spark."
            .formatted(table.name().display(), table.format()));
  }
}
