package dev.tarn.cli.console;

import dev.tarn.engine.progress.Progress;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A line on the terminal that shows how far a pass over rows has come. */
final class ProgressBar implements Progress {
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int WIDTH = 24;

  /** Most passes report each row, and the clock is too dear to ask so often. */
  private static final int ROWS_PER_LOOK = 4096;

  private final Console console;
  private final String activity;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;

  ProgressBar(Console console, String activity) {
    this.console = console;
    this.activity = activity;
  }

  @Override
  public void advance(long rows, double share) {
    if (rows % ROWS_PER_LOOK == 0 && System.nanoTime() - drawnAt >= REDRAW_NANOS) {
      drawnAt = System.nanoTime();
      console.status(
          activity
              + " "
              + bar(Math.min(1, share))
              + (rows == 0 ? "" : String.format(Locale.ROOT, "%,d rows", rows)));
    }
  }

  private static String bar(double share) {
    int filled = (int) (share * WIDTH);
    return share == 0
        ? ""
        : "[%s%s] %3s%%  "
            .formatted("#".repeat(filled), "-".repeat(WIDTH - filled), (int) (share * 100));
  }

  @Override
  public void close() {
    console.status("");
  }
}
