package dev.tarn.server.protocol.hive;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.UnavailableException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The exclusive locks on tables that this process has given or been asked for, first come first
 * served.
 */
final class Locks {
  /** A metastore's default, which Iceberg's heartbeats are timed for. */
  static final Duration TIMEOUT = Duration.ofMinutes(5);

  static final int MOST_PER_USER = 1000;

  private final InstantSource clock;
  private final Map<Long, Lock> locks = new LinkedHashMap<>();
  private long lastId;

  /**
   * A lock, or a request that waits for it.
   *
   * @param user the caller, whom alone it obeys
   * @param agent the client's own word for itself, by which it finds a lock whose id it never got
   */
  record Lock(long id, Name table, String user, String agent, Instant heardAt) {}

  Locks(InstantSource clock) {
    this.clock = clock;
    // So that the id of a lock from before a restart is not that of another's now.
    this.lastId = clock.millis() * 1000;
  }

  synchronized long request(Name table, String user, String agent) {
    if (of(user).size() >= MOST_PER_USER) {
      throw new UnavailableException(
          "%s has %s locks already. Unlock some, or wait until they expire."
              .formatted(user, MOST_PER_USER));
    }
    long id = ++lastId;
    locks.put(id, new Lock(id, table, user, agent, clock.instant()));
    return id;
  }

  /** Keeps a lock from expiring, and tells whether its turn has come. */
  synchronized boolean renew(long id, String user) {
    Lock lock = find(id, user);
    locks.put(id, new Lock(id, lock.table(), user, lock.agent(), clock.instant()));
    return isHeld(lock);
  }

  synchronized Name tableOf(long id, String user) {
    return find(id, user).table();
  }

  synchronized void release(long id, String user) {
    locks.remove(find(id, user).id());
  }

  synchronized boolean isHeld(Lock lock) {
    return locks.values().stream()
        .filter(each -> each.table().equals(lock.table()))
        .limit(1)
        .anyMatch(first -> first.id() == lock.id());
  }

  synchronized List<Lock> of(String user) {
    expire();
    return locks.values().stream().filter(lock -> lock.user().equals(user)).toList();
  }

  private Lock find(long id, String user) {
    expire();
    Lock lock = locks.get(id);
    if (lock == null || !lock.user().equals(user)) {
      throw new NotFoundException(
          ObjectKind.STORE,
          null,
          "No such lock %s. A lock ends after %s minutes without a heartbeat, and with its server."
              .formatted(id, TIMEOUT.toMinutes()));
    }
    return lock;
  }

  private void expire() {
    Instant oldest = clock.instant().minus(TIMEOUT);
    locks.values().removeIf(lock -> lock.heardAt().isBefore(oldest));
  }
}
