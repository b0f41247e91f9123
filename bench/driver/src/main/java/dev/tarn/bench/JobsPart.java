package dev.tarn.bench;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.Tarn;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.Jobs;
import dev.tarn.api.maintenance.MaintenanceReport;
import dev.tarn.api.maintenance.Optimize;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Loads of tables while the server's worker rewrites another. */
final class JobsPart {
  private static final int CONNECTIONS = 16;
  private static final int JOBS = 500;
  private static final int MOST_ROWS = 2_000_000;

  private JobsPart() {}

  static void run(Rig rig, Wrk wrk, int rows) throws IOException {
    Folder folder = new Folder(rig);
    folder.create("orders", "Delta", Orders.write(rig.newFolder(), Math.min(rows, MOST_ROWS)));
    try (Server server = rig.tarn(folder.data())) {
      Workloads tables = Workloads.iceberg();
      tables.fill(server, Workloads.TABLES);
      List<Wrk.Work> loads = List.of(new Wrk.Work(server, tables.load()));
      double idle = wrk.measure(CONNECTIONS, loads).get(0).p99Millis();

      // A sort rewrites every file, however often it is asked for.
      Name orders = Name.of("default", "main", "default", "orders");
      Jobs jobs = Tarn.connect(server.url()).jobs();
      Optimize sort = new Optimize(null, List.of("order_id"), false);
      // It is awaited before the others come, since a table keeps only its newest jobs.
      jobs.await(jobs.submit(orders, sort).name(), Duration.ofMinutes(5));
      for (int job = 0; job < JOBS; job++) {
        jobs.submit(orders, sort);
      }
      double busy = wrk.measure(CONNECTIONS, loads).get(0).p99Millis();
      for (JobInfo job : Page.<JobInfo>all(page -> jobs.list(orders, page))) {
        MaintenanceReport report = job.status().report();
        if (job.status().failure() != null
            || (report != null && report.outcome() != MaintenanceReport.Outcome.DONE)) {
          throw new IOException("A job has rewritten nothing: " + job.status());
        }
      }
      if (jobs.list(orders, new PageRequest(null, 1)).items().get(0).status().state().hasEnded()) {
        throw new IOException("The jobs ended before the loads did. Give more --rows.");
      }
      Report.atMost(
          3, "p99 of loads while a job runs", busy, " ms", new Report.Baseline("idle", idle));
    }
  }
}
