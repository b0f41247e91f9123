package dev.tarn.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.store.sql.SqlStore;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class CachingStoreTest extends StoreContract {
  @Override
  protected Store open() {
    return new CachingStore(SqlStore.sqlite(folder.resolve("tarn.db")), 1 << 20);
  }

  @Test
  void theEvidenceOfAListCoversAnyNumberOfLookupsInIt() {
    try (Store cached = new CachingStore(SqlStore.sqlite(folder.resolve("other.db")), 1 << 20)) {
      UUID schema = UUID.randomUUID();
      Evidence.Backed<List<String>> read =
          Evidence.gather(
              () -> {
                List<String> names =
                    cached.namesConcerning(
                        schema,
                        ObjectKind.TABLE,
                        Set.of(UUID.randomUUID()),
                        Set.of(UUID.randomUUID()));
                for (int i = 0; i < 1000; i++) {
                  cached.find(Slot.of(schema, ObjectKind.TABLE, "t" + i));
                  cached.find(Slot.of(UUID.randomUUID(), ObjectKind.GRANT, "self"));
                }
                return names;
              });
      assertThat(read.stillTrue()).isNotNull().matches(BooleanSupplier::getAsBoolean);
    }
  }
}
