package dev.tarn.server.job;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.core.jobs.JobQueue;
import dev.tarn.core.jobs.Scheduler;
import dev.tarn.engine.job.Checkup;
import dev.tarn.engine.job.Heartbeat;
import dev.tarn.json.Json;
import dev.tarn.json.ModelJson;
import dev.tarn.server.worker.PoolMetrics;
import dev.tarn.server.worker.Task;
import dev.tarn.server.worker.Unfinished;
import dev.tarn.server.worker.WorkerLimits;
import dev.tarn.server.worker.WorkerPool;
import dev.tarn.server.worker.WorkerPort;
import dev.tarn.server.worker.WorkerSettings;
import java.io.ByteArrayOutputStream;
import java.util.function.Consumer;

/** The pool of workers for jobs and checks, and the words for its limits. */
final class JobWorkers implements AutoCloseable {
  private final WorkerPort port;
  private final WorkerLimits limits;
  private final WorkerPool pool;

  JobWorkers(WorkerPort port, WorkerLimits limits) {
    this.port = port;
    this.limits = limits;
    this.pool = new WorkerPool("job", JobWorker.class, limits);
  }

  PoolMetrics metrics() {
    return pool.metrics();
  }

  Checkup check(JobQueue.Target target, Scheduler.Check check) {
    return ModelJson.read(
        ask(
            target,
            new JobRequest.Check(check.tasks(), check.mandate().tasks(), check.optimized()),
            progress -> true,
            stop -> {}),
        Checkup.class);
  }

  /** With {@code whenUnwanted} given what stops the work, which any thread may run. */
  JobRequest.Result run(
      JobQueue.Target target,
      JobRequest.Run work,
      Heartbeat.Renewal beats,
      Consumer<Runnable> whenUnwanted) {
    return ModelJson.read(ask(target, work, beats, whenUnwanted), JobRequest.Result.class);
  }

  @Override
  public void close() {
    pool.close();
  }

  private JsonNode ask(
      JobQueue.Target target,
      JobRequest.Work work,
      Heartbeat.Renewal beats,
      Consumer<Runnable> whenUnwanted) {
    ByteArrayOutputStream result = new ByteArrayOutputStream();
    try (WorkerPort.Passes passes = port.newPasses()) {
      pool.run(
          new Task() {
            @Override
            public String user() {
              return target.caller().user();
            }

            @Override
            public JsonNode request() {
              return ModelJson.write(
                  new JobRequest(
                      target.id(),
                      target.table(),
                      passes.of(target.caller()),
                      limits.nativeBytes(),
                      limits.spillBytes(),
                      work));
            }

            @Override
            public void receive(byte[] output) {
              result.writeBytes(output);
            }

            @Override
            public JsonNode answer(JsonNode question) {
              return ModelJson.write(
                  beats.renew(ModelJson.read(question, JobRequest.Beat.class).progress()));
            }
          },
          whenUnwanted);
    } catch (Unfinished e) {
      throw explain(e);
    }
    return Json.parse(result.toByteArray(), "A worker's result");
  }

  private TarnException explain(Unfinished unfinished) {
    return switch (unfinished.reason()) {
      case MEMORY ->
          tooLarge("memory", JobSettings.MEMORY, WorkerSettings.spell(limits.memoryBytes()));
      case SPILL ->
          tooLarge("temporary space", JobSettings.SPILL, WorkerSettings.spell(limits.spillBytes()));
      case TIME -> tooLarge("time", JobSettings.TIMEOUT, WorkerSettings.spell(limits.time()));
      case BUSY -> new UnavailableException("No worker came free for the job.");
      case CRASH -> new UnavailableException("The worker that ran the job has ended unexpectedly.");
      case UNWANTED -> new UnavailableException("The job was stopped.");
    };
  }

  static TarnException tooLarge(String what, String setting, String value) {
    return new UnsupportedException(
        "The job needs more %s than the server allows (%s=%s). Ask for a higher limit, or run the task by hand."
            .formatted(what, setting, value));
  }
}
