package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import dev.tarn.bench.Wrk.Pace;
import dev.tarn.bench.Wrk.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A schema of very many tables against one of 1,000, in a heap of 1 GB. */
final class ScalePart {
  private static final Map<String, String> SMALL_HEAP = Map.of("TARN_JAVA_OPTS", "-Xmx1g");
  private static final Workloads WORKLOADS = Workloads.unity("scale", 3);
  private static final int WRITERS = 32;

  private final Rig rig;
  private final Wrk wrk;

  ScalePart(Rig rig, Wrk wrk) {
    this.rig = rig;
    this.wrk = wrk;
  }

  void run(int tables) throws IOException {
    Path few = fill(Workloads.TABLES);
    Path many = fill(tables);
    String size = String.format(Locale.US, ", %,d tables", tables);
    Report.atMost(1.5, "Start" + size, start(many), " s", new Baseline("at 1,000", start(few)));
    try (Server small = rig.tarn(few, SMALL_HEAP);
        Server large = rig.tarn(many, SMALL_HEAP)) {
      compare("Hot load" + size, WORKLOADS.load(), 16, large, small);
      // A parameter that always differs makes each page come from the store, not from the cache of
      // answers.
      Request page = Request.get(WORKLOADS.list().path() + "&fresh=@U");
      compare("A page of a list" + size, page, 4, large, small);
    }
  }

  private void compare(String work, Request request, int connections, Server large, Server small)
      throws IOException {
    List<Pace> paces =
        wrk.measure(connections, List.of(new Work(large, request), new Work(small, request)));
    Baseline atFew = new Baseline("at 1,000", paces.get(1).perSecond());
    Report.atLeast(1 / 1.5, work, paces.get(0).perSecond(), "/s", atFew);
  }

  private double start(Path data) throws IOException {
    return Rig.median(() -> StartPart.timeToAnswer(rig.tarn(data, SMALL_HEAP)));
  }

  private Path fill(int tables) throws IOException {
    Path data = rig.newFolder();
    try (Server server = rig.tarn(data, SMALL_HEAP)) {
      WORKLOADS.fill(server, Workloads.TABLES);
      wrk.repeat(WRITERS, new Work(server, WORKLOADS.create()), tables - Workloads.TABLES);
    }
    return data;
  }
}
