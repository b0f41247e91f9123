package dev.tarn.server.http;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** What a server tells Prometheus. No label holds the name of an object or a user. */
public final class Metrics {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 25, 100, 500, 2_500, 10_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** Made on another thread, since a first answer need not wait for its classes. */
  private final CompletableFuture<PrometheusMeterRegistry> registry = new CompletableFuture<>();

  private final Map<Series, Timer> timers = new ConcurrentHashMap<>();

  private final Queue<MeterBinder> unbound = new ConcurrentLinkedQueue<>();

  private record Series(Exchange.Operation operation, int status) {}

  Metrics() {}

  void start(Workers workers, AnswerCache answers) {
    var unused =
        registry.completeAsync(
            () -> {
              PrometheusMeterRegistry made = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
              Gauge.builder("tarn.workers.busy", workers::busy)
                  .description("Requests in hand")
                  .register(made);
              Gauge.builder("tarn.workers.waiting", workers::waiting)
                  .description("Requests that wait for a worker")
                  .register(made);
              FunctionCounter.builder("tarn.cache.hits", answers, AnswerCache::hits)
                  .description("Requests that were answered from the cache")
                  .register(made);
              return made;
            });
  }

  /** Adds figures that are kept elsewhere, and only read from here. */
  public void add(MeterBinder figures) {
    unbound.add(figures);
  }

  void record(Exchange.Served served) {
    record(served.operation(), served.status(), served.nanos());
  }

  void record(Exchange.Operation operation, int status, long nanos) {
    Series series = new Series(operation, status);
    if (registry.isDone()) {
      time(series, nanos);
    } else {
      var unused = registry.thenRun(() -> time(series, nanos));
    }
  }

  /** The figures in Prometheus's text format. Those of the JVM cost nothing until someone asks. */
  public synchronized String scrape() {
    PrometheusMeterRegistry meters = registry.join();
    if (meters.find("jvm.memory.used").gauge() == null) {
      List.of(
              new JvmMemoryMetrics(),
              new JvmThreadMetrics(),
              new ProcessorMetrics(),
              new UptimeMetrics())
          .forEach(binder -> binder.bindTo(meters));
    }
    while (!unbound.isEmpty()) {
      unbound.remove().bindTo(meters);
    }
    return meters.scrape();
  }

  private void time(Series of, long nanos) {
    timers
        .computeIfAbsent(
            of,
            series ->
                Timer.builder("tarn.requests")
                    .description("Requests, from their first line to their answer")
                    .tags(
                        "protocol",
                        series.operation().protocol(),
                        "operation",
                        series.operation().route(),
                        "status",
                        Integer.toString(series.status()))
                    .serviceLevelObjectives(BUCKETS)
                    .register(registry.join()))
        .record(nanos, TimeUnit.NANOSECONDS);
  }
}
