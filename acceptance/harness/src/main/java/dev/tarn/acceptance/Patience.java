package dev.tarn.acceptance;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what another process does in its own time. */
public final class Patience {
  /** Only there so that a hang fails its test, and not the whole build. */
  public static final Duration LIMIT = Duration.ofMinutes(3);

  private Patience() {}

  /** Asks after each pause until the condition holds. False if the limit came first. */
  public static boolean await(Duration pause, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > LIMIT.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(pause.toNanos());
    }
    return true;
  }
}
