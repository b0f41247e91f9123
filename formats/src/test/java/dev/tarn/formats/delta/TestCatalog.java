package dev.tarn.formats.delta;

import dev.tarn.api.Name;
import dev.tarn.api.TableChange;
import dev.tarn.api.Tarn;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.Lakehouse;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.source.imports.ImportSources;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.sql.SqlStore;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.mirror.IcebergMirror;
import dev.tarn.formats.mirror.MirrorSource;
import dev.tarn.storage.Bulkhead;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;

/** A real catalog with one external Delta table. */
final class TestCatalog implements AutoCloseable {
  static final Name TABLE = Name.of("default", "main", "default", "t");

  final Tarn tarn;
  final TestTable table;
  private final Store store;

  TestCatalog(Path folder, TableFormat format) {
    this(folder, format, new DeltaSource(LocalStorage.INSTANCE));
  }

  TestCatalog(Path folder, TableFormat format, MirrorSource mirrored) {
    table = new TestTable(folder.resolve("t"));
    store = SqlStore.sqlite(folder.resolve("tarn.db"));
    tarn =
        Lakehouse.open(
                new Lakehouse.Parts(
                    store,
                    CatalogStorage.local(),
                    List.of(
                        format,
                        new IcebergFormat(
                            LocalStorage.INSTANCE,
                            new IcebergMirror(
                                LocalStorage.INSTANCE, Clock.systemUTC(), List.of(mirrored)))),
                    List.of(),
                    List.of(),
                    ImportSources.NONE,
                    new Bulkhead.Group(),
                    new Home(Location.of(folder)),
                    Location.of(folder.resolve("warehouse")),
                    Clock.systemUTC()))
            .as(Caller.administrator("etl", "test"));
  }

  TableInfo create(TableDefinition definition) {
    return tarn.tables().create(TABLE, definition.withLocation(table.location.toString()));
  }

  TableInfo alter(TableChange... changes) {
    return tarn.tables().alter(TABLE, List.of(changes));
  }

  TableInfo load() {
    return tarn.tables().load(TABLE);
  }

  @Override
  public void close() {
    store.close();
  }
}
