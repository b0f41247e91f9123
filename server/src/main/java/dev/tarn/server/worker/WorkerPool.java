package dev.tarn.server.worker;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.server.worker.Unfinished.Reason;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.StagingFolder;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks in worker processes, each of which has one at a time. There is no process and no
 * thread until the first task. A worker is kept for the next task, ends when it has long had none,
 * and ends with the server however that does.
 */
public final class WorkerPool implements AutoCloseable {
  /** Each holds a thread and its request. */
  private static final int MOST_WAITING = 32;

  /** A start takes far longer, and a client's next task often comes just before its last ends. */
  private static final Duration WAIT_FOR_WARM = Duration.ofMillis(200);

  private final Class<?> main;
  private final WorkerLimits limits;
  private final PoolMetrics metrics;
  private final AtomicInteger numbers = new AtomicInteger();
  private final ScheduledThreadPoolExecutor clock;

  private final Turns waiting = new Turns();
  private final Map<Attempt, WorkerProcess> busy = new HashMap<>();

  /** The one that worked last comes first, so that those which are not needed end. */
  private final Deque<Idle> idle = new ArrayDeque<>();

  private boolean swept;
  private boolean closed;

  private record Idle(WorkerProcess worker, Future<?> end) {}

  /**
   * A pool.
   *
   * @param name what its metrics are called by
   * @param main a class whose {@code main} calls {@link WorkerLoop#serve}
   */
  public WorkerPool(String name, Class<?> main, WorkerLimits limits) {
    this.main = main;
    this.limits = limits;
    this.metrics = new PoolMetrics(name, this::load);
    this.clock =
        new ScheduledThreadPoolExecutor(
            1,
            watch -> {
              Thread thread = new Thread(watch, "tarn-" + name);
              thread.setDaemon(true);
              return thread;
            });
    clock.setRemoveOnCancelPolicy(true);
  }

  public PoolMetrics metrics() {
    return metrics;
  }

  /**
   * Waits for a worker, and returns when that has done the task.
   *
   * @param whenUnwanted is given what stops the task, which any thread may run
   * @throws TarnException as the work has thrown it
   */
  public void run(Task task, Consumer<Runnable> whenUnwanted) throws Unfinished {
    Attempt attempt = new Attempt(task, numbers.incrementAndGet(), limits);
    whenUnwanted.accept(() -> withdraw(attempt));
    try {
      WorkerProcess worker = acquire(attempt);
      try {
        attempt.runOn(worker, clock);
      } finally {
        release(attempt, worker);
      }
      metrics.ended(PoolMetrics.DONE);
    } catch (Unfinished e) {
      metrics.ended(PoolMetrics.outcome(e.reason()));
      throw e;
    } catch (RuntimeException e) {
      metrics.ended(PoolMetrics.FAILED);
      throw e;
    }
  }

  /** Kills all workers. */
  @Override
  public void close() {
    List<WorkerProcess> all = new ArrayList<>();
    synchronized (this) {
      closed = true;
      busy.keySet().forEach(attempt -> attempt.stop(Reason.UNWANTED));
      all.addAll(busy.values());
      idle.forEach(each -> all.add(each.worker()));
      idle.clear();
      notifyAll();
    }
    all.forEach(WorkerProcess::kill);
    all.forEach(WorkerProcess::end);
    clock.shutdownNow();
  }

  private synchronized void withdraw(Attempt attempt) {
    attempt.stop(Reason.UNWANTED);
    notifyAll();
  }

  private synchronized WorkerProcess acquire(Attempt attempt) throws Unfinished {
    waiting.add(attempt);
    if (waiting.size() > MOST_WAITING + limits.workers() - busy.size()) {
      Attempt surplus = waiting.surplus(attempt);
      surplus.stop(Reason.BUSY);
      waiting.remove(surplus);
    }
    // It may have taken another's turn.
    notifyAll();
    try {
      awaitTurn(attempt);
      WorkerProcess warm = takeIdle();
      WorkerProcess worker = warm == null ? start() : warm;
      busy.put(attempt, worker);
      return worker;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Unfinished(Reason.UNWANTED);
    } finally {
      waiting.remove(attempt);
      notifyAll();
    }
  }

  private synchronized void awaitTurn(Attempt attempt) throws Unfinished, InterruptedException {
    long start = System.nanoTime();
    while (!closed && attempt.stopped() == null) {
      boolean hasPlace =
          busy.size() < limits.workers()
              && waiting.next(busy.keySet()).filter(attempt::equals).isPresent();
      Duration allowed = hasPlace ? WAIT_FOR_WARM : limits.patience();
      long left = allowed.toNanos() - (System.nanoTime() - start);
      if (hasPlace && (left <= 0 || busy.isEmpty() || !idle.isEmpty())) {
        return;
      }
      if (left <= 0) {
        throw new Unfinished(Reason.BUSY);
      }
      TimeUnit.NANOSECONDS.timedWait(this, left);
    }
    throw new Unfinished(requireNonNullElse(attempt.stopped(), Reason.UNWANTED));
  }

  private synchronized @Nullable WorkerProcess takeIdle() {
    while (!idle.isEmpty()) {
      Idle next = idle.pop();
      next.end().cancel(false);
      if (next.worker().isAlive()) {
        return next.worker();
      }
      next.worker().end();
    }
    return null;
  }

  private synchronized WorkerProcess start() {
    try {
      if (!swept) {
        sweep();
        swept = true;
      }
      WorkerProcess worker = WorkerProcess.start(main, limits);
      metrics.started();
      return worker;
    } catch (IOException e) {
      throw new StorageException(
          "The server cannot start a worker in %s: %s."
              .formatted(limits.folder(), FileErrors.describe(e)),
          e);
    }
  }

  /** Workers that went down with their machine have left their folders. */
  private void sweep() throws IOException {
    Files.createDirectories(limits.folder());
    try (DirectoryStream<Path> left =
        Files.newDirectoryStream(limits.folder(), WorkerProcess.FOLDER_PREFIX + "[0-9]*")) {
      left.forEach(folder -> new StagingFolder(folder).close());
    }
  }

  private void release(Attempt attempt, WorkerProcess worker) {
    // What a worker has not given back would count against its next task.
    boolean fit = attempt.leftWorkerSound() && worker.memoryBytes() <= limits.memoryBytes() / 2;
    if (!fit) {
      worker.end();
    }
    synchronized (this) {
      busy.remove(attempt);
      waiting.served(attempt.user());
      if (fit && !closed) {
        long nanos = limits.idle().toNanos();
        idle.push(
            new Idle(worker, clock.schedule(() -> retire(worker), nanos, TimeUnit.NANOSECONDS)));
      }
      notifyAll();
    }
  }

  private void retire(WorkerProcess worker) {
    boolean stillIdle;
    synchronized (this) {
      stillIdle = idle.removeIf(each -> each.worker().equals(worker));
    }
    if (stillIdle) {
      worker.end();
    }
  }

  private synchronized PoolMetrics.Load load() {
    return new PoolMetrics.Load(busy.size(), idle.size(), waiting.size());
  }
}
