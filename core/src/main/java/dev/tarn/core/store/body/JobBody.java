package dev.tarn.core.store.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.JobStatus;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.spi.JobClaims;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A job. It lies under its metalake.
 *
 * @param tableName the name that the table had when the job was made
 * @param hold null unless it runs
 */
public record JobBody(
    UUID table,
    Name tableName,
    MaintenanceTask task,
    Author author,
    JobInfo.Origin origin,
    JobStatus status,
    @Nullable Hold hold)
    implements SchedulingBody {
  /** The reference that all jobs share until they end. */
  public static final UUID UNFINISHED = UUID.nameUUIDFromBytes("unfinished jobs".getBytes(UTF_8));

  /** The lease by which one runner has the job and its table. */
  public record Hold(UUID runner, Instant until) {}

  /** The reference that all jobs on one table share. */
  public static UUID on(UUID table) {
    return UUID.nameUUIDFromBytes(("jobs on " + table).getBytes(UTF_8));
  }

  @Override
  public Set<UUID> references() {
    return status.state().hasEnded() ? Set.of(on(table)) : Set.of(on(table), UNFINISHED);
  }

  public boolean holdsTable(Instant now) {
    return hold != null && hold.until().isAfter(now);
  }

  /** Whether its runner has stopped renewing the lease. */
  public boolean isAbandoned(Instant now) {
    return hold != null && !holdsTable(now);
  }

  public JobBody started(UUID runner, Instant now) {
    return with(
        new JobStatus(
            JobState.RUNNING, status.attempts() + 1, null, null, status.failure(), now, null, null),
        new Hold(runner, now.plus(JobClaims.LEASE)));
  }

  public JobBody renewed(UUID runner, @Nullable JobProgress progress, Instant now) {
    return with(running(status.state(), progress), new Hold(runner, now.plus(JobClaims.LEASE)));
  }

  /** One that runs is only asked to stop. */
  public JobBody cancelled(Instant now) {
    return holdsTable(now)
        ? with(running(JobState.CANCELLING, status.progress()), hold)
        : ended(JobState.CANCELLED, null, null, now);
  }

  public JobBody requeued(int attempts, String failure, Instant retryAt) {
    return with(
        new JobStatus(
            JobState.QUEUED, attempts, null, null, failure, status.startedAt(), null, retryAt),
        null);
  }

  public JobBody ended(
      JobState state, @Nullable MaintenanceReport report, @Nullable String failure, Instant now) {
    return with(
        new JobStatus(
            state, status.attempts(), null, report, failure, status.startedAt(), now, null),
        null);
  }

  private JobStatus running(JobState state, @Nullable JobProgress progress) {
    return new JobStatus(
        state, status.attempts(), progress, null, status.failure(), status.startedAt(), null, null);
  }

  private JobBody with(JobStatus changed, @Nullable Hold held) {
    return new JobBody(table, tableName, task, author, origin, changed, held);
  }
}
