package dev.tarn.server.http;

import dev.tarn.api.error.UnavailableException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The bounded pool on which handlers run, since they may block. */
final class Workers implements AutoCloseable {
  static final int THREADS = 64;
  static final int QUEUE = 2048;

  /**
   * A request that has waited longer is refused: its client has likely given up, and those behind
   * it need not.
   */
  static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private static final Duration IDLE = Duration.ofMinutes(1);
  private static final Duration GRACE = Duration.ofSeconds(20);

  private final ThreadPoolExecutor pool;

  Workers() {
    AtomicInteger count = new AtomicInteger();
    pool =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            IDLE.toSeconds(),
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(QUEUE),
            task -> {
              Thread thread = new Thread(task, "tarn-worker-" + count.incrementAndGet());
              thread.setDaemon(true);
              return thread;
            });
    pool.allowCoreThreadTimeOut(true);
  }

  /**
   * Runs work, and completes on the caller's event loop. It fails, with the work not done, if there
   * is too much ahead of it.
   */
  <T> Future<T> submit(Supplier<T> work) {
    Task<T> task = new Task<>(work, new CompletableFuture<>(), System.nanoTime());
    try {
      pool.execute(task);
    } catch (RejectedExecutionException e) {
      task.refuse();
    }
    return Future.fromCompletionStage(task.result(), Vertx.currentContext());
  }

  /** Refuses what has waited too long, even if no worker comes free. */
  void refuseOverdue() {
    while (pool.getQueue().peek() instanceof Task<?> oldest && oldest.isOverdue()) {
      if (pool.remove(oldest)) {
        oldest.refuse();
      }
    }
  }

  int busy() {
    return pool.getActiveCount();
  }

  int waiting() {
    return pool.getQueue().size();
  }

  @Override
  public void close() {
    pool.shutdown();
    try {
      pool.awaitTermination(GRACE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private record Task<T>(Supplier<T> work, CompletableFuture<T> result, long submitted)
      implements Runnable {
    @Override
    public void run() {
      if (isOverdue()) {
        refuse();
      } else {
        var unused = result.completeAsync(work, Runnable::run);
      }
    }

    boolean isOverdue() {
      return System.nanoTime() - submitted > LONGEST_WAIT.toNanos();
    }

    void refuse() {
      result.completeExceptionally(
          new UnavailableException("The server is too busy. Try again shortly."));
    }
  }
}
