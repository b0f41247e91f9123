package dev.tarn.core.store;

import dev.tarn.core.store.sqlite.SqliteStore;

class CachingStoreTest extends StoreContract {
  @Override
  protected Store open() {
    return new CachingStore(SqliteStore.open(folder.resolve("tarn.db")), 1 << 20);
  }
}
