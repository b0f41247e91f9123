package dev.tarn.engine.job;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobStatus;
import dev.tarn.api.job.Jobs;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.progress.Progress;
import dev.tarn.storage.Location;
import java.nio.file.Files;
import java.time.Duration;
import java.time.temporal.ChronoUnit;

/**
 * Has a server run a task, and tells an observer how it goes. If that throws, the job is cancelled.
 *
 * @param retries whether to wait for further attempts after one has failed
 */
public record FollowedJob(Jobs jobs, Observer observer, boolean retries) {
  private static final Duration LOOK = Duration.ofMillis(300);

  /** Whether a table lies in a local folder that this machine does not have. */
  public static boolean isOnAnotherDisk(TableInfo table) {
    String location = table.location();
    return location != null
        && location.startsWith("file:///")
        && Files.notExists(Location.parse(location).toPath());
  }

  public MaintenanceReport run(Name table, MaintenanceTask task) {
    JobInfo job = jobs.submit(table, task);
    observer.remark("The server runs it as job %s.".formatted(job.name().last()));
    int told = 0;
    while (!job.status().state().hasEnded()) {
      JobStatus status = job.status();
      if (status.retryAt() != null && status.attempts() > told) {
        if (!retries) {
          jobs.cancel(job.name());
          throw failure(job);
        }
        told = status.attempts();
        observer.remark(
            "%s It will be tried again at %s."
                .formatted(status.failure(), status.retryAt().truncatedTo(ChronoUnit.SECONDS)));
      }
      JobProgress progress =
          requireNonNullElse(status.progress(), new JobProgress("Waiting", 0, 0));
      try (Progress shown = observer.begin(progress.activity())) {
        show(job.name(), shown, progress);
        job = jobs.await(job.name(), LOOK);
      }
    }
    MaintenanceReport report = job.status().report();
    if (report == null) {
      throw failure(job);
    }
    return report;
  }

  private void show(Name job, Progress shown, JobProgress progress) {
    try {
      shown.advance(0, progress.percent() / 100.0);
    } catch (RuntimeException interrupted) {
      jobs.cancel(job);
      throw interrupted;
    }
  }

  private static TarnException failure(JobInfo job) {
    String cause = job.status().failure();
    return new ConflictException(
        "Job %s %s"
            .formatted(
                job.name().last(), cause == null ? "was cancelled." : "has failed. " + cause));
  }
}
