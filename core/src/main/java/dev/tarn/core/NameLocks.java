package dev.tarn.core;

import dev.tarn.core.store.Slot;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one thread at a time work on the files behind a name. The store alone keeps changes correct.
 * These locks make a second creator wait until the table that beats it can be loaded.
 */
final class NameLocks {
  private final Map<Slot, Shared> locks = new ConcurrentHashMap<>();

  <T> T holding(Slot slot, Supplier<T> work) {
    ReentrantLock lock =
        locks
            .merge(
                slot,
                new Shared(new ReentrantLock(true), 1),
                (held, fresh) -> new Shared(held.lock(), held.users() + 1))
            .lock();
    lock.lock();
    try {
      return work.get();
    } finally {
      lock.unlock();
      locks.computeIfPresent(
          slot, (key, held) -> held.users() == 1 ? null : new Shared(lock, held.users() - 1));
    }
  }

  private record Shared(ReentrantLock lock, int users) {}
}
