package dev.tarn.server.job;

import dev.tarn.api.Name;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.engine.job.Checkup;
import dev.tarn.server.worker.WorkerPort;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What a worker is to do with a table. */
record JobRequest(
    UUID id, Name table, WorkerPort.Pass pass, long memoryBytes, long spillBytes, Work work) {
  /** The kinds of work. */
  sealed interface Work {}

  /**
   * Gives a {@link Result}.
   *
   * @param sparkAbove the size of table that is only planned, if Spark can do the task
   */
  record Run(MaintenanceTask task, @Nullable Long sparkAbove) implements Work {}

  /** Gives a {@link Checkup}. */
  record Check(List<MaintenanceTask> tasks, List<MaintenanceTask> policy, List<Long> optimized)
      implements Work {}

  /** A report, with the table's version where Spark may need it. */
  record Result(MaintenanceReport report, @Nullable Long version) {}

  /** What a worker asks now and then. The answer is whether to go on. */
  record Beat(@Nullable JobProgress progress) {}
}
