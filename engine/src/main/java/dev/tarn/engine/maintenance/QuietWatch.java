package dev.tarn.engine.maintenance;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;

/**
 * Tells whether anyone is writing to a table. Nothing else shows if a recent file that no version
 * names was left by a writer that died, or is about to be committed.
 */
record QuietWatch(Supplier<FolderState> folder) {
  /** How long a writer may be silent after its last file, and still be taken for alive. */
  private static final Duration SILENCE = Duration.ofSeconds(20);

  private static final Duration SHORTEST_WATCH = Duration.ofSeconds(2);
  private static final long FIRST_PAUSE_MILLIS = 250;

  /** Returns false at the first change. */
  boolean staysQuiet(Instant newestOrphan) {
    FolderState first = folder.get();
    long age = Math.max(0, Duration.between(newestOrphan, Instant.now()).toMillis());
    long left = Math.max(SHORTEST_WATCH.toMillis(), SILENCE.toMillis() - age);
    for (long pause = FIRST_PAUSE_MILLIS; left > 0; left -= pause, pause *= 2) {
      try {
        Thread.sleep(Math.min(pause, left));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("The vacuum was interrupted.");
      }
      if (!folder.get().equals(first)) {
        return false;
      }
    }
    return true;
  }
}
