package dev.tarn.core;

import dev.tarn.core.store.Peers;
import dev.tarn.core.store.Slot;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one thread at a time work on the files behind a name. The store alone keeps changes correct.
 * These locks make a second creator wait until the table that beats it can be loaded, and a second
 * committer until it can be judged by what the first one left.
 */
final class NameLocks {
  private static final Comparator<Slot> ORDER =
      Comparator.comparing(Slot::parent).thenComparing(Slot::group).thenComparing(Slot::name);

  private final Map<Slot, Shared> locks = new ConcurrentHashMap<>();

  private final Peers peers;

  /** Locks that hold for {@code peers} too. */
  NameLocks(Peers peers) {
    this.peers = peers;
  }

  /** Takes the locks in one order, so that no two holders wait for each other. */
  <T> T holding(Collection<Slot> slots, Supplier<T> work) {
    List<Slot> ordered = slots.stream().distinct().sorted(ORDER).toList();
    ordered.forEach(this::lock);
    try {
      return peers.excluded(
          ordered.stream()
              .map(slot -> slot.parent() + " " + slot.group() + " " + slot.name())
              .toList(),
          work);
    } finally {
      ordered.forEach(this::unlock);
    }
  }

  private void lock(Slot slot) {
    locks
        .merge(
            slot,
            new Shared(new ReentrantLock(true), 1),
            (held, fresh) -> new Shared(held.lock(), held.users() + 1))
        .lock()
        .lock();
  }

  private void unlock(Slot slot) {
    locks.computeIfPresent(
        slot,
        (key, held) -> {
          held.lock().unlock();
          return held.users() == 1 ? null : new Shared(held.lock(), held.users() - 1);
        });
  }

  private record Shared(ReentrantLock lock, int users) {}
}
