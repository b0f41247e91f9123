package dev.tarn.server.job;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.JobState;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.Optimize;
import dev.tarn.core.jobs.JobQueue;
import dev.tarn.core.objects.FederatedIds;
import dev.tarn.engine.job.Checkup;
import dev.tarn.engine.job.Heartbeat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One attempt at a job, which keeps its lease for as long as it has the rights and is wanted. */
final class JobRun {
  private final ServerJobs.Parts parts;
  private final JobQueue queue;
  private final JobWorkers workers;
  private final JobQueue.Claim claim;
  private volatile long renewedAt = System.nanoTime();
  private volatile @Nullable JobProgress progress;
  private volatile Runnable stopper = () -> {};

  /** How to end the attempt, once it has been told to stop. */
  private final AtomicReference<@Nullable Supplier<Optional<JobState>>> verdict =
      new AtomicReference<>();

  JobRun(ServerJobs.Parts parts, JobQueue queue, JobWorkers workers, JobQueue.Claim claim) {
    this.parts = parts;
    this.queue = queue;
    this.workers = workers;
    this.claim = claim;
  }

  /** Gives the state that the job is left in, unless another runner has it now. */
  Optional<JobState> run() {
    MaintenanceReport report;
    try {
      Optional<JobQueue.Target> target = queue.target(claim);
      if (target.isEmpty()) {
        return queue.withdraw(claim);
      }
      Heartbeat heartbeat = new Heartbeat(remark -> {}, none -> renew());
      try (heartbeat) {
        report = work(target.get());
      }
    } catch (TarnException e) {
      Supplier<Optional<JobState>> stopped = verdict.get();
      return stopped == null ? queue.fail(claim, e) : stopped.get();
    }
    return queue.succeed(claim, report);
  }

  /** Stops it because the server does. Any thread may call it. */
  void release() {
    stop(() -> queue.release(claim));
  }

  private MaintenanceReport work(JobQueue.Target target) {
    JobSettings settings = parts.settings();
    MaintenanceTask task = claim.body().task();
    // A caller's condition is in DuckDB's SQL, and is never given to Spark.
    boolean mayUseSpark =
        settings.sparkSubmit() != null
            && !FederatedIds.isDerived(target.id())
            && task instanceof Optimize optimize
            && !optimize.dryRun()
            && optimize.where() == null
            && optimize.sortBy().isEmpty();
    Long above = mayUseSpark ? settings.sparkBytes() : null;
    JobRequest.Result first = inWorker(target, new JobRequest.Run(task, above));
    if (!mayUseSpark || first.report().outcome() != MaintenanceReport.Outcome.PLANNED) {
      return first.report();
    }
    progress = new JobProgress("Optimizing in Spark", 0, 0);
    new SparkRun(parts, target).run(this::mayGoOn);
    JobRequest.Result after = inWorker(target, new JobRequest.Run(Checkup.dry(task), above));
    boolean changed = !Objects.equals(first.version(), after.version());
    return new MaintenanceReport(
        changed ? MaintenanceReport.Outcome.DONE : MaintenanceReport.Outcome.NOTHING_TO_DO,
        first.report().before(),
        after.report().before(),
        changed ? after.version() : null,
        List.of("It ran in Spark."));
  }

  private JobRequest.Result inWorker(JobQueue.Target target, JobRequest.Run work) {
    return workers.run(
        target,
        work,
        heard -> {
          progress = heard;
          return mayGoOn();
        },
        stop -> {
          stopper = stop;
          if (verdict.get() != null) {
            stop.run();
          }
        });
  }

  /** This does not wait for the store, so it also says no while that hangs. */
  private boolean mayGoOn() {
    return verdict.get() == null
        && System.nanoTime() - renewedAt < Heartbeat.PATIENCE.minus(Heartbeat.PERIOD).toNanos();
  }

  private boolean renew() {
    long asked = System.nanoTime();
    try {
      if (!queue.renew(claim, progress)) {
        stop(() -> queue.fail(claim, new UnavailableException("The job has lost its lease.")));
      } else if (queue.target(claim).isEmpty()) {
        stop(() -> queue.withdraw(claim));
      } else {
        renewedAt = asked;
      }
    } catch (ForbiddenException | NotFoundException | NotInUseException e) {
      stop(() -> queue.fail(claim, e));
    }
    // The lease is kept until the work has really stopped.
    return true;
  }

  private void stop(Supplier<Optional<JobState>> end) {
    verdict.compareAndSet(null, end);
    stopper.run();
  }
}
