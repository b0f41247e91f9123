package dev.tarn.server.job;

import dev.tarn.api.job.JobState;
import dev.tarn.api.maintenance.MaintenanceTask;
import dev.tarn.api.policy.MaintenancePolicy;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What jobs tell Prometheus, besides the figures of their workers. */
final class JobMetrics implements MeterBinder {
  private final AtomicLong queued = new AtomicLong();
  private final AtomicLong checks = new AtomicLong();
  private final Map<List<String>, Long> attempts = new ConcurrentHashMap<>();

  void queued(long jobs) {
    queued.set(jobs);
  }

  void checked() {
    checks.incrementAndGet();
  }

  void ended(MaintenanceTask task, JobState state) {
    attempts.merge(List.of(task.verb(), outcome(state)), 1L, Long::sum);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder("tarn.jobs.queued", queued::get)
        .description("Jobs that wait, on all nodes")
        .register(registry);
    FunctionCounter.builder("tarn.jobs.checks", checks, AtomicLong::get)
        .description("Checks of whether a table needs work")
        .register(registry);
    for (MaintenanceTask task : MaintenancePolicy.ALL.tasks()) {
      for (JobState state :
          List.of(JobState.SUCCEEDED, JobState.FAILED, JobState.CANCELLED, JobState.QUEUED)) {
        List<String> key = List.of(task.verb(), outcome(state));
        FunctionCounter.builder("tarn.jobs.attempts", attempts, all -> all.getOrDefault(key, 0L))
            .tags("task", task.verb(), "outcome", outcome(state))
            .description("Attempts at jobs, by how they ended")
            .register(registry);
      }
    }
  }

  private static String outcome(JobState state) {
    return state == JobState.QUEUED ? "retried" : state.name().toLowerCase(Locale.ROOT);
  }
}
