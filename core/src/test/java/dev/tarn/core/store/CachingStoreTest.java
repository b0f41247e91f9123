package dev.tarn.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.ObjectKind;
import dev.tarn.core.cache.ReadSet;
import dev.tarn.core.store.sql.SqlStore;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class CachingStoreTest extends StoreContract {
  @Override
  protected Store open() {
    return new CachingStore(SqlStore.sqlite(folder.resolve("tarn.db")), 1 << 20);
  }

  @Test
  void theTestOfAListCoversAnyNumberOfLookupsInIt() {
    try (Store cached = new CachingStore(SqlStore.sqlite(folder.resolve("other.db")), 1 << 20)) {
      UUID schema = UUID.randomUUID();
      ReadSet reads = new ReadSet();
      Store watched = cached.readBy(reads);
      watched.namesConcerning(
          schema, ObjectKind.TABLE, Set.of(UUID.randomUUID()), Set.of(UUID.randomUUID()));
      for (int i = 0; i < 1000; i++) {
        watched.find(Slot.of(schema, ObjectKind.TABLE, "t" + i));
        watched.find(Slot.of(UUID.randomUUID(), ObjectKind.GRANT, "self"));
      }
      assertThat(reads.validity().orElseThrow().getAsBoolean()).isTrue();
    }
  }

  @Test
  void aStoreThatCountsNoWritesLetsNothingBeCached() {
    try (Store plain = SqlStore.sqlite(folder.resolve("other.db"))) {
      ReadSet reads = new ReadSet();
      reads.validFor(Duration.ofDays(1));
      plain.readBy(reads).get(UUID.randomUUID());
      assertThat(reads.validity()).isEmpty();
    }
  }
}
