package dev.tarn.storage;

import dev.tarn.api.error.TarnException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Bounds the threads that one outside service, a source or an object store, can hold. A few calls
 * run at once. Any number may wait for a moment, so that a burst is not refused. Some may wait
 * longer, but only while the line moves, so that a service which hangs soon holds no threads but
 * those few.
 */
public final class Bulkhead {
  /** Running, or waiting for longer than a moment; half of a server's workers. */
  private static final int CALLS_PER_SERVICE = 32;

  private static final Duration MOMENT = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Semaphore allServices;
  private final int concurrency;
  private int running;
  private int lingering;
  private long turnedAt;
  private boolean answering;

  /** Makes bulkheads that together leave a quarter of a server's workers to other work. */
  public static final class Group {
    private final Semaphore calls = new Semaphore(48);

    /** A bulkhead that lets {@code concurrency} calls run at once. */
    public Bulkhead add(int concurrency) {
      return new Bulkhead(calls, concurrency);
    }
  }

  /** A call that runs or lingers also holds one of the permits that all services share. */
  private Bulkhead(Semaphore allServices, int concurrency) {
    this.allServices = allServices;
    this.concurrency = concurrency;
  }

  /**
   * Waits for a turn, which {@link #leave} must end.
   *
   * @param busy the refusal if there are too many calls
   * @param silent the refusal if the service does not answer those that it has
   */
  public synchronized void enter(Supplier<TarnException> busy, Supplier<TarnException> silent) {
    try {
      if (!(hasRoom() && (awaitTurn(MOMENT) ? allServices.tryAcquire() : linger()))) {
        throw (answering || running == 0 ? busy : silent).get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw busy.get();
    }
    running++;
    turnedAt = System.nanoTime();
  }

  public synchronized void leave(boolean answered) {
    running--;
    answering = answered;
    allServices.release();
    notifyAll();
  }

  private boolean hasRoom() {
    return running + lingering < CALLS_PER_SERVICE && allServices.availablePermits() > 0;
  }

  /** Waits on with a permit, which the caller keeps if its turn comes. */
  private boolean linger() throws InterruptedException {
    if (!hasRoom() || !allServices.tryAcquire()) {
      return false;
    }
    lingering++;
    boolean turn = false;
    try {
      while (!turn && patienceLeft() > 0) {
        turn = awaitTurn(PATIENCE);
      }
      return turn;
    } finally {
      lingering--;
      if (!turn) {
        allServices.release();
      }
    }
  }

  /** False once the limit has passed, or the line has stood still for too long. */
  private boolean awaitTurn(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (running >= concurrency) {
      if (patienceLeft() <= 0) {
        answering = false;
        return false;
      }
      long left = end - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, patienceLeft()));
    }
    return true;
  }

  private long patienceLeft() {
    return turnedAt + PATIENCE.toNanos() - System.nanoTime();
  }
}
