package dev.tarn.server.worker;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What a pool of workers tells Prometheus. */
public final class PoolMetrics implements MeterBinder {
  static final String DONE = "done";
  static final String FAILED = "failed";

  private final String prefix;
  private final Supplier<Load> load;
  private final AtomicLong starts = new AtomicLong();
  private final Map<String, Long> outcomes = new ConcurrentHashMap<>();

  record Load(int busy, int idle, int waiting) {}

  PoolMetrics(String pool, Supplier<Load> load) {
    this.prefix = "tarn." + pool + ".";
    this.load = load;
  }

  static String outcome(Unfinished.Reason reason) {
    return reason.name().toLowerCase(Locale.ROOT);
  }

  void started() {
    starts.incrementAndGet();
  }

  void ended(String outcome) {
    outcomes.merge(outcome, 1L, Long::sum);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder(prefix + "workers.busy", () -> load.get().busy())
        .description("Worker processes that have a task")
        .register(registry);
    Gauge.builder(prefix + "workers.idle", () -> load.get().idle())
        .description("Worker processes that wait for a task")
        .register(registry);
    Gauge.builder(prefix + "tasks.waiting", () -> load.get().waiting())
        .description("Tasks that wait for a worker")
        .register(registry);
    FunctionCounter.builder(prefix + "workers.started", starts, AtomicLong::get)
        .description("Worker processes that were started")
        .register(registry);
    Stream.concat(
            Stream.of(DONE, FAILED),
            Stream.of(Unfinished.Reason.values()).map(PoolMetrics::outcome))
        .forEach(
            outcome ->
                FunctionCounter.builder(
                        prefix + "tasks.ended", outcomes, all -> all.getOrDefault(outcome, 0L))
                    .tag("outcome", outcome)
                    .description("Tasks, by how they ended")
                    .register(registry));
  }
}
