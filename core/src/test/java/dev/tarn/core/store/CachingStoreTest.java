package dev.tarn.core.store;

import dev.tarn.core.store.sql.SqlStore;

class CachingStoreTest extends StoreContract {
  @Override
  protected Store open() {
    return new CachingStore(SqlStore.sqlite(folder.resolve("tarn.db")), 1 << 20);
  }
}
