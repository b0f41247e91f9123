package dev.tarn.formats.database;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Stops a read that is no longer wanted. Its own thread cannot, since one that waits for a database
 * sees neither a flag nor an interrupt.
 */
public final class Watch implements AutoCloseable {
  private static final long PAUSE_MILLIS = 100;

  private final CountDownLatch ended = new CountDownLatch(1);

  private Watch() {}

  /** Runs {@code stop} once, on another thread, if the read is unwanted before this is closed. */
  public static Watch start(BooleanSupplier unwanted, Runnable stop) {
    Watch watch = new Watch();
    Thread thread = new Thread(() -> watch.run(unwanted, stop), "tarn-database-watch");
    thread.setDaemon(true);
    thread.start();
    return watch;
  }

  private void run(BooleanSupplier unwanted, Runnable stop) {
    try {
      while (!ended.await(PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
        if (unwanted.getAsBoolean()) {
          stop.run();
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    ended.countDown();
  }
}
