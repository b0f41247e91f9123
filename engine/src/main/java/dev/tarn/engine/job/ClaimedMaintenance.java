package dev.tarn.engine.job;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InUseException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.maintenance.Maintenance;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.maintenance.TableHealth;
import dev.tarn.api.maintenance.TableStatistics;
import dev.tarn.api.spi.JobClaims;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Progress;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/** Runs tasks in this process, each as a job that holds its table. A dry run is no job. */
public record ClaimedMaintenance(Workplace workplace) implements Maintenance {
  private static final Duration PAUSE = Duration.ofMillis(250);

  @Override
  public MaintenanceReport run(TableInfo table, MaintenanceTask task) {
    if (task.dryRun()) {
      return new Maintainer(workplace).run(table, task);
    }
    JobClaims claims = workplace.tarn().jobClaims();
    UUID runner = UUID.randomUUID();
    Name job = awaitTurn(table, task, runner);
    MaintenanceReport report;
    Heartbeat heartbeat =
        new Heartbeat(workplace.observer(), progress -> claims.renew(job, runner, progress));
    try (heartbeat) {
      report =
          new Maintainer(new Workplace(workplace.tarn(), workplace.limits(), heartbeat))
              .run(table, task);
    } catch (RuntimeException e) {
      if (heartbeat.hasStopped() && !(e instanceof OutcomeUnknownException)) {
        record(job, () -> claims.end(job, runner, null, null));
        throw new ConflictException(
            "Job %s on %s was cancelled, or has lost its lease."
                .formatted(job.last(), table.name().display()),
            e);
      }
      record(
          job,
          () ->
              claims.end(
                  job,
                  runner,
                  null,
                  requireNonNullElse(e.getMessage(), "It failed unexpectedly.")));
      throw e;
    }
    record(job, () -> claims.end(job, runner, report, null));
    return report;
  }

  @Override
  public TableHealth health(TableInfo table) {
    return new Maintainer(workplace).health(table);
  }

  @Override
  public Optional<TableStatistics> statistics(TableInfo table) {
    return new Maintainer(workplace).statistics(table);
  }

  private Name awaitTurn(TableInfo table, MaintenanceTask task, UUID runner) {
    boolean told = false;
    while (true) {
      try {
        return workplace.tarn().jobClaims().begin(table.name(), task, runner);
      } catch (InUseException held) {
        if (Thread.currentThread().isInterrupted()) {
          throw held;
        }
        if (!told) {
          workplace.observer().remark(held.getMessage() + " Waiting.");
          told = true;
        }
        try (Progress progress = workplace.observer().begin("Waiting")) {
          progress.advance(0, 0);
          LockSupport.parkNanos(PAUSE.toNanos());
        }
      }
    }
  }

  /** The task's own outcome matters more than its record. */
  private void record(Name job, Runnable end) {
    try {
      end.run();
    } catch (TarnException e) {
      workplace
          .observer()
          .remark(
              "The end of job %s could not be recorded: %s".formatted(job.last(), e.getMessage()));
    }
  }
}
