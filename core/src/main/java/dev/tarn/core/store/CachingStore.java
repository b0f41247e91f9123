package dev.tarn.core.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.api.ObjectKind;
import dev.tarn.core.storage.Location;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps in memory what lookups by name and by id have found, and what they have not, for a store
 * that no other process writes. It is never stale: from the moment a transaction touches a name or
 * an id until after its commit, lookups of it go to the store.
 */
public final class CachingStore implements Store {
  /** About what a key and its place in the cache take. */
  private static final int OVERHEAD = 200;

  private final Store store;

  /** By {@link Slot}, and by id. */
  private final Cache<Object, Optional<Entry>> entries;

  private final Map<Object, Integer> writersByKey = new ConcurrentHashMap<>();

  /** Caches objects whose stored forms add up to about {@code maxBytes}. */
  public CachingStore(Store store, long maxBytes) {
    this.store = store;
    this.entries =
        Caffeine.newBuilder()
            .maximumWeight(maxBytes)
            .weigher(
                (Object key, Optional<Entry> found) ->
                    OVERHEAD
                        + found.map(entry -> Json.bytes(ModelJson.write(entry)).length).orElse(0))
            .executor(Runnable::run)
            .build();
  }

  @Override
  public Optional<Entry> find(Slot slot) {
    return writersByKey.containsKey(slot)
        ? store.find(slot)
        : entries.get(slot, key -> store.find(slot));
  }

  @Override
  public Optional<Entry> get(UUID id) {
    return writersByKey.containsKey(id) ? store.get(id) : entries.get(id, key -> store.get(id));
  }

  @Override
  public <T> T write(Function<Transaction, T> work) {
    Set<Object> touched = ConcurrentHashMap.newKeySet();
    try {
      return store.write(
          transaction -> {
            transaction.onChange(
                entry ->
                    Stream.of(entry.slot(), entry.id())
                        .filter(touched::add)
                        .forEach(key -> writersByKey.merge(key, 1, Integer::sum)));
            return work.apply(transaction);
          });
    } finally {
      for (Object key : touched) {
        // Unlike invalidate, compute is bound to wait for a load that read the older row.
        entries.asMap().compute(key, (same, entry) -> null);
        writersByKey.computeIfPresent(key, (same, writers) -> writers == 1 ? null : writers - 1);
      }
    }
  }

  @Override
  public List<String> namesConcerning(
      UUID parent, ObjectKind kind, @Nullable String creator, Set<UUID> targets) {
    return store.namesConcerning(parent, kind, creator, targets);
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
