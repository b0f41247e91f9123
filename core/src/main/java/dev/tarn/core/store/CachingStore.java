package dev.tarn.core.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.api.ObjectKind;
import dev.tarn.core.storage.Location;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the objects that are looked up by name in memory, for a store that no other process writes.
 * It is never stale: from the moment a transaction touches a name until after its commit, lookups
 * of that name go to the store.
 */
public final class CachingStore implements Store {
  private final Store store;
  private final Cache<Slot, Entry> entries;
  private final Map<Slot, Integer> writersBySlot = new ConcurrentHashMap<>();

  /** Caches objects whose stored forms add up to about {@code maxBytes}. */
  public CachingStore(Store store, long maxBytes) {
    this.store = store;
    this.entries =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher((Slot slot, Entry entry) -> Json.bytes(ModelJson.write(entry)).length)
            .executor(Runnable::run)
            .build();
  }

  @Override
  public Optional<Entry> find(Slot slot) {
    if (writersBySlot.containsKey(slot)) {
      return store.find(slot);
    }
    return Optional.ofNullable(
        entries.asMap().computeIfAbsent(slot, key -> store.find(key).orElse(null)));
  }

  @Override
  public <T> T write(Function<Transaction, T> work) {
    List<Slot> touched = new ArrayList<>();
    try {
      return store.write(
          transaction -> {
            transaction.onChange(
                slot -> {
                  writersBySlot.merge(slot, 1, Integer::sum);
                  touched.add(slot);
                });
            return work.apply(transaction);
          });
    } finally {
      for (Slot slot : touched) {
        // Unlike invalidate, compute is bound to wait for a load that read the older row.
        entries.asMap().compute(slot, (key, entry) -> null);
        writersBySlot.computeIfPresent(slot, (key, writers) -> writers == 1 ? null : writers - 1);
      }
    }
  }

  @Override
  public Optional<Entry> get(UUID id) {
    return store.get(id);
  }

  @Override
  public List<Entry> list(UUID parent, ObjectKind kind, String after, int limit) {
    return store.list(parent, kind, after, limit);
  }

  @Override
  public List<String> names(
      UUID parent, ObjectKind kind, @Nullable String variant, String after, int limit) {
    return store.names(parent, kind, variant, after, limit);
  }

  @Override
  public List<Entry> children(
      UUID parent, Set<ObjectKind> kinds, Set<Entry.State> states, int limit) {
    return store.children(parent, kinds, states, limit);
  }

  @Override
  public List<Entry> referring(UUID target) {
    return store.referring(target);
  }

  @Override
  public List<Entry> inState(Entry.State state) {
    return store.inState(state);
  }

  @Override
  public List<Entry> overlapping(Location location) {
    return store.overlapping(location);
  }

  @Override
  public List<LoggedChange.Positioned> changes(long after, int limit) {
    return store.changes(after, limit);
  }

  @Override
  public void close() {
    store.close();
  }
}
