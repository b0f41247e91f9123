package dev.tarn.core.objects;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.store.Peers;
import dev.tarn.core.store.Slot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Lets one thread at a time work on the files behind a name. The store alone keeps changes correct.
 * These locks make a second creator wait until the table that beats it can be loaded, and a second
 * committer until it can be judged by what the first one left.
 *
 * <p>Any number may wait for a name that keeps changing hands. Only a few wait for one whose holder
 * is stuck, as on an object store that hangs, or one table could take all of a server's workers.
 */
public final class NameLocks {
  private static final Comparator<Slot> ORDER =
      Comparator.comparing(Slot::parent).thenComparing(Slot::group).thenComparing(Slot::name);

  /** Whoever keeps a name for longer counts as stuck. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Map<Slot, Shared> locks = new ConcurrentHashMap<>();
  private final Semaphore waitsForStuck = new Semaphore(8);

  private final Peers peers;

  /** Locks that hold for {@code peers} too. */
  public NameLocks(Peers peers) {
    this.peers = peers;
  }

  /** Takes the locks in one order, so that no two holders wait for each other. */
  public <T> T holding(Collection<Slot> slots, Supplier<T> work) {
    List<Slot> held = new ArrayList<>();
    try {
      for (Slot slot : slots.stream().distinct().sorted(ORDER).toList()) {
        lock(slot);
        held.add(slot);
      }
      return peers.excluded(
          held.stream()
              .map(slot -> slot.parent() + " " + slot.group() + " " + slot.name())
              .toList(),
          work);
    } finally {
      held.forEach(this::unlock);
    }
  }

  private void lock(Slot slot) {
    NameLock lock =
        locks
            .merge(
                slot,
                new Shared(new NameLock(), 1),
                (held, fresh) -> new Shared(held.lock(), held.users() + 1))
            .lock();
    if (lock.takeUnlessStuck()) {
      return;
    }
    if (!waitsForStuck.tryAcquire()) {
      leave(slot);
      throw new UnavailableException(
          "Too many changes are waiting for an earlier one to '%s', which is slow. Check the storage that holds its files, and try again."
              .formatted(slot.name()));
    }
    lock.take();
    waitsForStuck.release();
  }

  private void unlock(Slot slot) {
    requireNonNull(locks.get(slot)).lock().release();
    leave(slot);
  }

  private void leave(Slot slot) {
    locks.computeIfPresent(
        slot, (key, held) -> held.users() == 1 ? null : new Shared(held.lock(), held.users() - 1));
  }

  private record Shared(NameLock lock, int users) {}

  /** A fair lock that knows how long it is being kept. */
  private static final class NameLock {
    private final ReentrantLock lock = new ReentrantLock(true);
    private volatile long changedHandsAt = System.nanoTime();

    /** What held up the last holder is likely to hold up the next. */
    private volatile boolean lastWasStuck;

    boolean takeUnlessStuck() {
      try {
        while (!lock.tryLock(patienceLeft(), TimeUnit.NANOSECONDS)) {
          if (patienceLeft() <= 0) {
            return false;
          }
        }
        return true;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return false;
      }
    }

    void take() {
      lock.lock();
    }

    void release() {
      long now = System.nanoTime();
      lastWasStuck = now - changedHandsAt > PATIENCE.toNanos();
      changedHandsAt = now;
      lock.unlock();
    }

    private long patienceLeft() {
      return lastWasStuck ? 0 : changedHandsAt + PATIENCE.toNanos() - System.nanoTime();
    }
  }
}
