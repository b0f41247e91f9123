package dev.tarn.server.worker;

import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.server.worker.Unfinished.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task on one worker, under the eye of a clock that holds it to the limits. */
final class Attempt {
  private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);
  private static final Duration TICK = Duration.ofMillis(50);
  private static final int TICKS_FOR_FILES = 10;

  /** A task that stops by itself leaves its worker warm, and knows what it has changed. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Task task;
  private final int number;
  private final WorkerLimits limits;

  private @Nullable Reason stopped;
  private long stoppedAt;
  private boolean over;
  private boolean spoiled;

  // These belong to the clock.
  private long ticks;
  private CompletableFuture<Void> telling = CompletableFuture.completedFuture(null);

  Attempt(Task task, int number, WorkerLimits limits) {
    this.task = task;
    this.number = number;
    this.limits = limits;
  }

  String user() {
    return task.user();
  }

  /** Any thread may call it. The first reason counts. */
  synchronized void stop(Reason reason) {
    if (stopped == null) {
      stopped = reason;
      stoppedAt = System.nanoTime();
    }
  }

  synchronized @Nullable Reason stopped() {
    return stopped;
  }

  /** Whether the worker can take another task, once this has ended. */
  synchronized boolean leftWorkerSound() {
    return over && !spoiled;
  }

  void runOn(WorkerProcess worker, ScheduledExecutorService clock) throws Unfinished {
    long start = System.nanoTime();
    Future<?> watch =
        clock.scheduleWithFixedDelay(
            () -> look(worker, start), TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
    try {
      worker.send(Frame.of(Frame.Kind.TASK, number, task.request()));
      conclude(follow(worker));
    } catch (IOException e) {
      throw lost(worker, e);
    } finally {
      watch.cancel(false);
    }
  }

  /** Gives the frame that ends the task. */
  private Frame follow(WorkerProcess worker) throws IOException {
    boolean wanted = true;
    while (true) {
      Frame frame = worker.read();
      if (frame.kind() == Frame.Kind.OUTPUT) {
        wanted = wanted && deliver(frame);
      } else if (frame.kind() == Frame.Kind.QUESTION) {
        worker.send(answer(frame));
      } else {
        return frame;
      }
    }
  }

  private boolean deliver(Frame output) {
    try {
      task.receive(output.bytes());
      return true;
    } catch (IOException e) {
      stop(Reason.UNWANTED);
      return false;
    }
  }

  private Frame answer(Frame question) {
    try {
      return Frame.of(Frame.Kind.ANSWER, number, task.answer(question.json()));
    } catch (TarnException e) {
      return Frame.of(Frame.Kind.REFUSAL, number, e);
    }
  }

  private synchronized void conclude(Frame end) throws Unfinished {
    over = true;
    if (end.kind() == Frame.Kind.DONE) {
      return;
    }
    if (end.kind() != Frame.Kind.FAILED) {
      throw new Unfinished(end.kind() == Frame.Kind.OUT_OF_SPACE ? Reason.SPILL : Reason.MEMORY);
    }
    TarnException failure = end.failure();
    spoiled |= failure.reason() == TarnException.Reason.INTERNAL;
    if (stopped != null && !(failure instanceof OutcomeUnknownException)) {
      throw new Unfinished(stopped);
    }
    throw failure;
  }

  private Unfinished lost(WorkerProcess worker, IOException cause) {
    int status = worker.end();
    Reason reason = stopped();
    if (reason == null && status != WorkerCommand.OUT_OF_MEMORY_STATUS) {
      LOG.error("Worker {} has ended unexpectedly, with the status {}", worker.id(), status);
      LOG.debug("Its pipe broke", cause);
      return new Unfinished(Reason.CRASH, true);
    }
    return new Unfinished(reason == null ? Reason.MEMORY : reason, true);
  }

  /** A library's own limits count only what it allocates or writes by plan. */
  private void look(WorkerProcess worker, long start) {
    boolean tooLarge = worker.memoryBytes() > limits.memoryBytes();
    if (tooLarge) {
      stop(Reason.MEMORY);
    } else if (System.nanoTime() - start > limits.time().toNanos()) {
      stop(Reason.TIME);
    } else if (++ticks % TICKS_FOR_FILES == 0 && worker.spillBytes() > limits.spillBytes()) {
      stop(Reason.SPILL);
    }
    enforce(worker, tooLarge);
  }

  private synchronized void enforce(WorkerProcess worker, boolean atOnce) {
    if (stopped == null || over) {
      return;
    }
    if (atOnce || System.nanoTime() - stoppedAt > GRACE.toNanos()) {
      spoiled = true;
      worker.kill();
    } else if (telling.isDone()) {
      // A worker that hangs blocks whoever writes to it, and the clock serves all of them.
      telling = CompletableFuture.runAsync(() -> worker.send(Frame.of(Frame.Kind.STOP, number)));
    }
  }
}
