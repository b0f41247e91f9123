package dev.tarn.cli.connection;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.tarn.api.Tarn;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets calls that follow each other closely share one opening of a folder, which takes longer than
 * most of them. A turn ends at a pause, and soon enough for other commands to get theirs.
 */
final class Turns implements AutoCloseable {
  private static final long PAUSE = MILLISECONDS.toNanos(30);
  private static final long LONGEST = MILLISECONDS.toNanos(250);

  private final Supplier<Tarn> opener;
  private @Nullable Tarn held;
  private long start;
  private long lastCall;

  /** A command that never pauses has to, or no other would find the folder free. */
  private long nextTurn = System.nanoTime();

  /** Something to do with the catalog. */
  interface Call {
    @Nullable Object on(Tarn tarn) throws Throwable;
  }

  Turns(Supplier<Tarn> opener) {
    this.opener = opener;
  }

  synchronized @Nullable Object run(Call call) throws Throwable {
    Tarn tarn = held == null ? begin() : held;
    try {
      return call.on(tarn);
    } finally {
      lastCall = System.nanoTime();
      if (lastCall - start > LONGEST) {
        close();
        nextTurn = System.nanoTime() + PAUSE;
      }
    }
  }

  private Tarn begin() {
    Uninterruptibles.sleepUninterruptibly(nextTurn - System.nanoTime(), NANOSECONDS);
    Tarn tarn = opener.get();
    held = tarn;
    start = System.nanoTime();
    Thread timer = new Thread(this::closeAtPause, "tarn-turn");
    timer.setDaemon(true);
    timer.start();
    return tarn;
  }

  private synchronized void closeAtPause() {
    long turn = start;
    try {
      while (start == turn && System.nanoTime() - lastCall < PAUSE) {
        NANOSECONDS.timedWait(this, PAUSE);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (start == turn) {
      close();
    }
  }

  /** Ends the turn, if there is one. */
  @Override
  public synchronized void close() {
    Tarn ending = held;
    held = null;
    if (ending != null) {
      ending.close();
    }
  }
}
