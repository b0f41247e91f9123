package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.source.Source;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the threads that one source can hold. A few calls run at once. More may wait, but only
 * while the line moves, so that a source which hangs soon holds no threads but those few.
 */
final class Turnstile {
  /** Running and waiting; half of a server's workers. */
  private static final int CALLS_PER_SOURCE = 32;

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Semaphore allSources;
  private int running;
  private int waiting;
  private long turnedAt;
  private boolean answering;

  /** Every call, running or waiting, also holds one of the permits that all sources share. */
  Turnstile(Semaphore allSources) {
    this.allSources = allSources;
  }

  synchronized void enter(Name catalog) {
    if (running + waiting >= CALLS_PER_SOURCE || !allSources.tryAcquire()) {
      throw answering || running == 0 ? busy(catalog) : silent(catalog);
    }
    waiting++;
    boolean entered = false;
    try {
      while (running >= Source.CONCURRENCY) {
        long left = turnedAt + PATIENCE.toNanos() - System.nanoTime();
        if (left <= 0) {
          answering = false;
          throw silent(catalog);
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      running++;
      turnedAt = System.nanoTime();
      entered = true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw busy(catalog);
    } finally {
      waiting--;
      if (!entered) {
        allSources.release();
      }
    }
  }

  synchronized void leave(boolean answered) {
    running--;
    answering = answered;
    allSources.release();
    notifyAll();
  }

  private static TarnException busy(Name catalog) {
    return new UnavailableException(
        "Too many calls are waiting for sources to take another for the catalog %s. Try again shortly."
            .formatted(catalog.display()));
  }

  private static TarnException silent(Name catalog) {
    return new SourceException(
        "The source of the catalog %s has not answered the calls before this one. Check that it is running."
            .formatted(catalog.display()));
  }
}
