package dev.tarn.acceptance.maintenance;

import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import java.util.concurrent.atomic.AtomicInteger;

/** Lets a test act in the middle of a task. */
final class Interruption {
  private Interruption() {}

  /** Optimizes a table, and acts once: when its new files are written, but not committed. */
  static MaintenanceReport beforeCommit(TestTable table, Runnable action) {
    return beforeCommit(table, new AtomicInteger(), action);
  }

  /** The same, and counts how often it has written files. */
  static MaintenanceReport beforeCommit(TestTable table, AtomicInteger passes, Runnable action) {
    Observer observer =
        observing(
            (rows, share) -> {
              if (share == 1 && passes.incrementAndGet() == 1) {
                action.run();
              }
            });
    return new Maintainer(new Workplace(table.tarn, Limits.forTransfers(), observer))
        .run(table.info(), Optimize.DEFAULT);
  }

  static Observer observing(Progress progress) {
    return new Observer() {
      @Override
      public void remark(String text) {}

      @Override
      public Progress begin(String activity) {
        return progress;
      }
    };
  }
}
