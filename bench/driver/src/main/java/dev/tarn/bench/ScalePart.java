package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;

/** A schema of very many tables against one of 1,000, in a heap of 1 GB. */
final class ScalePart {
  private static final Map<String, String> SMALL_HEAP = Map.of("TARN_JAVA_OPTS", "-Xmx1g");
  private static final Workloads WORKLOADS = Workloads.unity("scale", 3);
  private static final int WRITERS = 32;

  private final Rig rig;
  private final Wrk wrk;

  private record Figures(double start, double loads, double pages) {}

  ScalePart(Rig rig, Wrk wrk) {
    this.rig = rig;
    this.wrk = wrk;
  }

  void run(int tables) throws IOException {
    Figures few = figures(Workloads.TABLES);
    Figures many = figures(tables);
    String size = String.format(Locale.US, ", %,d tables", tables);
    Report.atMost(1.5, "Start" + size, many.start(), " s", new Baseline("at 1,000", few.start()));
    Report.atLeast(
        1 / 1.5, "Hot load" + size, many.loads(), "/s", new Baseline("at 1,000", few.loads()));
    Report.atLeast(
        1 / 1.5,
        "A page of a list" + size,
        many.pages(),
        "/s",
        new Baseline("at 1,000", few.pages()));
  }

  private Figures figures(int tables) throws IOException {
    Path data = rig.newFolder();
    try (Server server = rig.tarn(data, SMALL_HEAP)) {
      server.send(WORKLOADS.schema());
      ForkJoinPool writers = new ForkJoinPool(WRITERS);
      writers
          .submit(
              () ->
                  IntStream.range(0, tables)
                      .parallel()
                      .forEach(table -> server.send(WORKLOADS.create().on(table))))
          .join();
      writers.shutdown();
    }
    double start = Rig.median(() -> StartPart.timeToAnswer(rig.tarn(data, SMALL_HEAP)));
    try (Server server = rig.tarn(data, SMALL_HEAP)) {
      // A parameter that always differs makes each page come from the store, not from the cache of
      // answers.
      Request page = Request.get(WORKLOADS.list().path() + "&fresh=@U");
      return new Figures(
          start,
          wrk.measure(server, WORKLOADS.load(), 16).perSecond(),
          wrk.measure(server, page, 4).perSecond());
    }
  }
}
