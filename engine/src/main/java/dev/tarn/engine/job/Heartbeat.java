package dev.tarn.engine.job;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.spi.JobClaims;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Renews a job's lease while a task runs, and stops the task when that is refused. It also does
 * when no renewal has got through for nearly the lease's length, since another runner may then
 * begin.
 */
public final class Heartbeat implements Observer, AutoCloseable {
  public static final Duration PERIOD = Duration.ofSeconds(2);
  public static final Duration PATIENCE = JobClaims.LEASE.minusSeconds(5);

  private final Observer observer;
  private final Renewal renewal;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final CompletableFuture<Void> beating;
  private volatile long renewedAt = System.nanoTime();
  private volatile boolean refused;
  private volatile boolean silent;
  private volatile @Nullable String activity;
  private volatile long rows;
  private volatile double share;

  /** Whoever gives the lease. */
  public interface Renewal {
    /** Returns whether to go on. */
    boolean renew(@Nullable JobProgress progress);
  }

  public Heartbeat(Observer observer, Renewal renewal) {
    this.observer = observer;
    this.renewal = renewal;
    this.beating =
        CompletableFuture.runAsync(
            this::beat,
            task -> {
              Thread thread = new Thread(task, "tarn-heartbeat");
              thread.setDaemon(true);
              thread.start();
            });
  }

  /** Any thread may call it. */
  public void stop() {
    refused = true;
  }

  boolean hasStopped() {
    return refused || silent;
  }

  @Override
  public void remark(String text) {
    observer.remark(text);
  }

  @Override
  public Progress begin(String begun) {
    requireLease();
    activity = begun;
    rows = 0;
    share = 0;
    Progress shown = observer.begin(begun);
    return new Progress() {
      @Override
      public void advance(long done, double part) {
        requireLease();
        rows = done;
        share = part;
        shown.advance(done, part);
      }

      @Override
      public void close() {
        shown.close();
      }
    };
  }

  @Override
  public void close() {
    closing.countDown();
    beating.join();
  }

  private void requireLease() {
    if (System.nanoTime() - renewedAt > PATIENCE.toNanos()) {
      silent = true;
    }
    if (hasStopped()) {
      throw new UnavailableException("The job was cancelled, or has lost its lease.");
    }
  }

  private void beat() {
    while (!Uninterruptibles.awaitUninterruptibly(closing, PERIOD) && !refused) {
      long asked = System.nanoTime();
      String now = activity;
      try {
        if (renewal.renew(
            now == null ? null : new JobProgress(now, rows, (int) Math.min(100, share * 100)))) {
          renewedAt = asked;
        } else {
          stop();
        }
      } catch (ForbiddenException | NotFoundException e) {
        stop();
      } catch (TarnException catalogIsAway) {
        // The next beat may come in time.
      }
    }
  }
}
