package dev.tarn.server.job;

import dev.tarn.api.Tarn;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.table.TableInfo;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.job.Checkup;
import dev.tarn.engine.job.Heartbeat;
import dev.tarn.engine.job.SparkFit;
import dev.tarn.engine.maintenance.Maintainer;
import dev.tarn.engine.maintenance.Workplace;
import dev.tarn.engine.progress.Observer;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.worker.Assignment;
import dev.tarn.server.worker.Unfinished;
import dev.tarn.server.worker.WorkerLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** A worker process that maintains tables. */
public final class JobWorker {
  private JobWorker() {}

  public static void main(String[] arguments) {
    WorkerLoop.serve(JobWorker::run);
  }

  private static void run(Assignment assignment) throws IOException, Unfinished {
    JobRequest request = ModelJson.read(assignment.request(), JobRequest.class);
    Object result;
    try (Heartbeat heartbeat =
        new Heartbeat(
            remark -> {},
            progress ->
                assignment.ask(ModelJson.write(new JobRequest.Beat(progress))).asBoolean())) {
      assignment.whenStopped(heartbeat::stop);
      result = work(request, heartbeat);
    } catch (TarnException e) {
      Limits.Exceeded exceeded = Limits.Exceeded.behind(e).orElseThrow(() -> e);
      throw new Unfinished(exceeded.isSpill() ? Unfinished.Reason.SPILL : Unfinished.Reason.MEMORY);
    }
    assignment.output().write(Json.bytes(ModelJson.write(result)));
  }

  private static Object work(JobRequest request, Observer observer) {
    Tarn tarn = request.pass().connect();
    TableInfo table = tarn.tables().load(request.table());
    if (!table.id().equals(request.id())) {
      throw new ConflictException(
          "Another table has taken the name %s.".formatted(table.name().display()));
    }
    int cores = Runtime.getRuntime().availableProcessors();
    Set<Path> folders = new HashSet<>();
    while (true) {
      Workplace workplace =
          new Workplace(
              tarn,
              new Limits(
                  request.memoryBytes(), cores, request.spillBytes(), true, Set.copyOf(folders)),
              observer);
      try {
        return request.work() instanceof JobRequest.Check check
            ? Checkup.of(workplace, table, check.tasks(), check.policy(), check.optimized())
            : runTask(workplace, table, (JobRequest.Run) request.work());
      } catch (Limits.FolderNeeded e) {
        if (!folders.add(e.folder())) {
          throw e;
        }
      }
    }
  }

  private static JobRequest.Result runTask(
      Workplace workplace, TableInfo table, JobRequest.Run run) {
    Maintainer maintainer = new Maintainer(workplace);
    if (run.sparkAbove() != null) {
      MaintenanceReport plan = maintainer.run(table, Checkup.dry(run.task()));
      if (run.task().dryRun()
          || (plan.outcome() == MaintenanceReport.Outcome.PLANNED
              && plan.before().bytes() > run.sparkAbove()
              && SparkFit.fits(workplace.tarn(), table))) {
        return new JobRequest.Result(plan, SparkFit.version(workplace.tarn(), table));
      }
    }
    return new JobRequest.Result(maintainer.run(table, run.task()), null);
  }
}
