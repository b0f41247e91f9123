package dev.tarn.api.job;

import dev.tarn.api.maintenance.MaintenanceReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What has become of a job.
 *
 * @param attempts how many have begun
 * @param progress while it runs
 * @param failure why the last attempt failed
 * @param startedAt of the last attempt
 * @param retryAt the earliest time of the next attempt, after one has failed
 */
public record JobStatus(
    JobState state,
    int attempts,
    @Nullable JobProgress progress,
    @Nullable MaintenanceReport report,
    @Nullable String failure,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable Instant retryAt) {
  public static final JobStatus NEW =
      new JobStatus(JobState.QUEUED, 0, null, null, null, null, null, null);
}
