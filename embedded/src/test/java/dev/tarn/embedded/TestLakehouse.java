package dev.tarn.embedded;

import dev.tarn.api.Name;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.core.Lakehouse;
import dev.tarn.core.Session;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.source.imports.ImportSources;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.CachingStore;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.sql.SqlStore;
import dev.tarn.formats.delta.DeltaFormat;
import dev.tarn.formats.delta.DeltaSource;
import dev.tarn.formats.iceberg.IcebergFormat;
import dev.tarn.formats.iceberg.IcebergViews;
import dev.tarn.formats.mirror.IcebergMirror;
import dev.tarn.formats.paimon.PaimonFormat;
import dev.tarn.formats.plain.PlainFiles;
import dev.tarn.storage.Bulkhead;
import dev.tarn.storage.Location;
import dev.tarn.storage.local.LocalStorage;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** A lakehouse on real parts, which a test can restart at any date. */
final class TestLakehouse implements AutoCloseable {
  static final Name SCHEMA = Name.of("default", "main", "default");
  static final List<Column> COLUMNS = List.of(Column.of("id", Type.LONG));

  final Store store;
  final Lakehouse lakehouse;
  final Session tarn;

  TestLakehouse(Path folder, int daysLater) {
    this(folder, daysLater, UnaryOperator.identity());
  }

  TestLakehouse(Path folder, int daysLater, UnaryOperator<Store> wrap) {
    List<TableFormat> formats = new ArrayList<>(PlainFiles.all());
    formats.add(new DeltaFormat(LocalStorage.INSTANCE));
    formats.add(new PaimonFormat(LocalStorage.INSTANCE));

    Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofDays(daysLater));
    formats.add(
        new IcebergFormat(
            LocalStorage.INSTANCE,
            new IcebergMirror(
                LocalStorage.INSTANCE, clock, List.of(new DeltaSource(LocalStorage.INSTANCE)))));
    store = wrap.apply(new CachingStore(SqlStore.sqlite(folder.resolve("tarn.db")), 1 << 20));
    lakehouse =
        Lakehouse.open(
            new Lakehouse.Parts(
                store,
                CatalogStorage.local(),
                formats,
                List.of(new IcebergViews(LocalStorage.INSTANCE)),
                List.of(),
                ImportSources.NONE,
                new Bulkhead.Group(),
                new Home(Location.of(folder)),
                Location.of(folder.resolve("warehouse")),
                clock));
    tarn = lakehouse.as(Caller.administrator("etl", "test"));
  }

  TableInfo createDelta(Name name, Path location) {
    return tarn.tables()
        .create(
            name,
            TableDefinition.of("delta", COLUMNS)
                .withLocation(location == null ? null : location.toString()));
  }

  static Path folderOf(TableInfo table) {
    return Location.parse(table.location()).toPath();
  }

  @Override
  public void close() {
    store.close();
  }
}
