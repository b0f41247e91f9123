package dev.tarn.api.job;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.maintenance.MaintenanceTask;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Operations on jobs. A caller sees the jobs on the tables that the caller may see. */
public interface Jobs {
  /**
   * Has a server run a task, with the caller's rights.
   *
   * @throws UnsupportedException if this is an open data folder, where nothing would run it
   */
  JobInfo submit(Name table, MaintenanceTask task);

  JobInfo load(Name job);

  /** The jobs on a table, or in a schema, a catalog or a metalake; the newest first. */
  Page<JobInfo> list(Name within, PageRequest page);

  /**
   * Stops a job, unless it has ended. One that runs is {@link JobState#CANCELLING} for a moment,
   * and may yet succeed. It takes the right to change the table.
   */
  JobInfo cancel(Name job);

  /**
   * Gives a job once it has ended, or as it is when the time is up or the thread is interrupted.
   */
  default JobInfo await(Name job, Duration patience) {
    long start = System.nanoTime();
    while (true) {
      JobInfo seen = load(job);
      Duration waited = Duration.ofNanos(System.nanoTime() - start);
      if (seen.status().state().hasEnded()
          || waited.compareTo(patience) >= 0
          || Thread.currentThread().isInterrupted()) {
        return seen;
      }
      LockSupport.parkNanos(
          Duration.ofMillis(Math.min(1000, 50 + waited.toMillis() / 10)).toNanos());
    }
  }
}
