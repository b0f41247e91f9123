package dev.tarn.providers.iceberg;

import dev.tarn.providers.hive.MetastoreAddress;
import dev.tarn.providers.hive.MetastoreClients;
import dev.tarn.providers.source.Internals;
import dev.tarn.providers.source.Pool;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.util.Map;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hive.HiveCatalog;
import org.apache.thrift.TException;

/** Opens Iceberg's catalog on a Hive metastore. Only this loads Hive's and Hadoop's classes. */
final class MetastoreBackend {
  private MetastoreBackend() {}

  static Backend open(String name, MetastoreAddress address, Storage storage, Location warehouse) {
    MetastoreClients clients = new MetastoreClients(address);
    Pool<IMetaStoreClient, TException> pool = new Pool<>(clients);
    HiveCatalog catalog = new HiveCatalog();
    catalog.setConf(clients.configuration());
    Backend backend =
        Backends.initialized(
            new Backend(Backend.Kind.HIVE, catalog, storage, true, pool::close),
            name,
            Map.of(
                "warehouse",
                warehouse.toLiteral(),
                CatalogProperties.UNIQUE_TABLE_LOCATION,
                Backends.uniqueFolders(warehouse),
                "io-impl",
                BackendFileIO.class.getName()));
    // The catalog takes no pool. Its own is shared by the whole process, stays connected after the
    // catalog is closed, and repeats a commit whose answer was lost.
    Internals.set(catalog, "clients", new Clients(pool));
    // It makes one FileIO, by its class's name, and hands that to every table.
    ((BackendFileIO) catalog.newTableOps(TableIdentifier.of("any", "table")).io()).reach(storage);
    return backend;
  }

  private record Clients(Pool<IMetaStoreClient, TException> pool)
      implements ClientPool<IMetaStoreClient, TException> {
    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action) throws TException {
      return pool.with(action::run);
    }

    @Override
    public <R> R run(Action<R, IMetaStoreClient, TException> action, boolean retry)
        throws TException {
      return run(action);
    }
  }
}
