package dev.tarn.bench;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.job.JobInfo;
import dev.tarn.api.job.JobState;
import dev.tarn.api.job.Jobs;
import dev.tarn.api.maintenance.Optimize;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Loads of tables while the server's worker rewrites another. */
final class JobsPart {
  private static final int CONNECTIONS = 16;
  private static final int JOBS = 500;
  private static final int ROWS = 2_000_000;

  private JobsPart() {}

  static void run(Rig rig, Wrk wrk) throws IOException {
    Folder folder = new Folder(rig);
    folder.create("orders", "Delta", Orders.write(rig.newFolder(), ROWS));
    try (Server server = rig.tarn(folder.data())) {
      Workloads tables = Workloads.iceberg();
      tables.fill(server, Workloads.TABLES);
      List<Wrk.Work> loads = List.of(new Wrk.Work(server, tables.load()));
      double idle = wrk.measure(CONNECTIONS, loads).get(0).p99Millis();

      // A sort rewrites every file, however often it is asked for.
      Name orders = Name.of("default", "main", "default", "orders");
      Jobs jobs = Tarn.connect(server.url()).jobs();
      List<Name> queued =
          IntStream.range(0, JOBS)
              .mapToObj(
                  job -> jobs.submit(orders, new Optimize(null, List.of("order_id"), false)).name())
              .toList();
      JobInfo first = jobs.await(queued.get(0), Duration.ofMinutes(5));
      double busy = wrk.measure(CONNECTIONS, loads).get(0).p99Millis();
      if (first.status().state() != JobState.SUCCEEDED
          || jobs.load(queued.get(JOBS - 1)).status().state().hasEnded()) {
        throw new IOException("No job ran all the while: " + first.status());
      }
      Report.atMost(
          3, "p99 of loads while a job runs", busy, " ms", new Report.Baseline("idle", idle));
    }
  }
}
