package dev.tarn.embedded;

import static dev.tarn.embedded.TestLakehouse.COLUMNS;
import static dev.tarn.embedded.TestLakehouse.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.body.Reach;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedFilesTest {
  @Test
  void aTableIsReadOnceWithNoNewVersionAndAFullStoreStopsNoVacuum(@TempDir Path folder) {
    AtomicBoolean full = new AtomicBoolean();
    try (TestLakehouse lake = new TestLakehouse(folder, 0, store -> fullIf(full, store))) {
      TableInfo table =
          lake.tarn.tables().create(SCHEMA.child("t"), TableDefinition.of("csv", COLUMNS));
      Entry unread = lake.store.get(table.id()).orElseThrow();

      full.set(true);
      assertThat(lake.tarn.vacuums().holds(table.name(), table.id(), true).paths()).isEmpty();
      assertThat(lake.store.referring(Reach.UNREAD)).containsExactly(unread);

      full.set(false);
      assertThat(lake.tarn.vacuums().holds(table.name(), table.id(), true).paths()).isEmpty();
      assertThat(lake.store.referring(Reach.UNREAD)).isEmpty();
      assertThat(lake.store.get(table.id())).map(Entry::version).contains(unread.version());
    }
  }

  private static Store fullIf(AtomicBoolean full, Store store) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              if (full.get() && method.getName().equals("write")) {
                throw new StorageException("The disk is full.");
              }
              return method.invoke(store, arguments);
            });
  }
}
