package dev.tarn.api.spi;

import dev.tarn.api.Name;
import dev.tarn.api.error.InUseException;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Records a task that runs in the caller's own process as a job, which holds its table meanwhile.
 */
public interface JobClaims {
  /** How long a job holds its table after each renewal. */
  Duration LEASE = Duration.ofSeconds(20);

  /**
   * Begins a job, and gives its name.
   *
   * @param runner a random id, which the later calls must repeat
   * @throws InUseException if another job holds the table
   */
  Name begin(Name table, MaintenanceTask task, UUID runner);

  /** Returns whether to go on, which is not so if the job is cancelled or its lease has run out. */
  boolean renew(Name job, UUID runner, @Nullable JobProgress progress);

  /** Ends a job. With neither a report nor a failure, it counts as cancelled. */
  void end(Name job, UUID runner, @Nullable MaintenanceReport report, @Nullable String failure);
}
