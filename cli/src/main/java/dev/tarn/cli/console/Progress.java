package dev.tarn.cli.console;

import dev.tarn.engine.load.RowCounter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A line on the terminal that shows how far a pass over rows has come. A script sees nothing. */
public final class Progress implements RowCounter, AutoCloseable {
  private static final int ROWS_PER_LOOK = 4096;
  private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int BAR_WIDTH = 24;

  private final @Nullable Console console;
  private final String activity;
  private long rows;
  private long drawnAt = System.nanoTime() - REDRAW_NANOS;

  private Progress(@Nullable Console console, String activity) {
    this.console = console;
    this.activity = activity;
  }

  /** {@code activity} is a word such as {@code Loading}. */
  public static Progress of(String activity, Console console) {
    return new Progress(console.isTerminal(Channel.ERR) ? console : null, activity);
  }

  public static Progress unseen() {
    return new Progress(null, "");
  }

  /** Counts a row of a whole whose size is unknown. */
  public void row() {
    row(0, 0);
  }

  /** Counts a row, which brings the work to {@code done} out of {@code total}. */
  @Override
  public void row(long done, long total) {
    if (++rows % ROWS_PER_LOOK != 0 || console == null) {
      return;
    }
    long now = System.nanoTime();
    if (now - drawnAt >= REDRAW_NANOS) {
      drawnAt = now;
      console.status(String.format(Locale.ROOT, "%s %s%,d rows", activity, bar(done, total), rows));
    }
  }

  private static String bar(long done, long total) {
    if (done == 0 || total == 0) {
      return "";
    }
    double share = Math.min(1, (double) done / total);
    int filled = (int) (share * BAR_WIDTH);
    return "[%s%s] %3s%%  "
        .formatted("#".repeat(filled), "-".repeat(BAR_WIDTH - filled), (int) (share * 100));
  }

  @Override
  public void close() {
    if (console != null) {
      console.status("");
    }
  }
}
