package dev.tarn.server.http;

import dev.tarn.api.error.UnavailableException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** The threads on which {@link Lines} are made, apart from the catalog's workers. */
final class Streams {
  static final int MOST = 96;

  private final HttpLimits limits;
  private final Semaphore places = new Semaphore(MOST);
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "tarn-stream");
            thread.setDaemon(true);
            return thread;
          });

  Streams(HttpLimits limits) {
    this.limits = limits;
  }

  HttpLimits limits() {
    return limits;
  }

  /**
   * Begins a stream's work.
   *
   * @throws UnavailableException if there are too many
   */
  void begin(Runnable work) {
    if (!places.tryAcquire()) {
      throw new UnavailableException(
          "The server is sending rows to %s readers already. Try again shortly.".formatted(MOST));
    }
    threads.execute(
        () -> {
          try {
            work.run();
          } finally {
            places.release();
          }
        });
  }

  /** Runs what stops a stream, which may block too. */
  void stop(Runnable stop) {
    threads.execute(stop);
  }
}
