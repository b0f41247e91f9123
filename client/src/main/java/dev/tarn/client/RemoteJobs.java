package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobProgress;
import dev.tarn.api.job.Jobs;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.spi.JobClaims;
import dev.tarn.json.ModelJson;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Jobs on a server. */
final class RemoteJobs implements Jobs, JobClaims {
  private final Resource<JobInfo> jobs;
  private final Resource<JobInfo> tables;

  RemoteJobs(Transport transport) {
    jobs = new Resource<>(transport, "jobs", JobInfo.class);
    tables = new Resource<>(transport, "tables", JobInfo.class);
  }

  @Override
  public JobInfo submit(Name table, MaintenanceTask task) {
    return tables.change(table, "submit-job", task);
  }

  @Override
  public JobInfo load(Name job) {
    return jobs.load(job);
  }

  @Override
  public Page<JobInfo> list(Name within, PageRequest page) {
    return jobs.list(within, page);
  }

  @Override
  public JobInfo cancel(Name job) {
    return jobs.change(job, "cancel", Map.of());
  }

  @Override
  public Name begin(Name table, MaintenanceTask task, UUID runner) {
    return ModelJson.read(
        tables.run(table, "begin-job", Map.of("task", task, "runner", runner)).path("job"),
        Name.class);
  }

  @Override
  public boolean renew(Name job, UUID runner, @Nullable JobProgress progress) {
    return jobs.run(job, "renew", new Renewal(runner, progress)).path("goOn").asBoolean();
  }

  @Override
  public void end(
      Name job, UUID runner, @Nullable MaintenanceReport report, @Nullable String failure) {
    jobs.run(job, "end", new End(runner, report, failure));
  }

  private record Renewal(UUID runner, @Nullable JobProgress progress) {}

  private record End(UUID runner, @Nullable MaintenanceReport report, @Nullable String failure) {}
}
