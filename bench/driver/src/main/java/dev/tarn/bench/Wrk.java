package dev.tarn.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Drives servers with wrk, first to warm them up and then to measure them. */
record Wrk(Path script, int warmupSeconds, int seconds) {
  private static final Pattern DONE = Pattern.compile("done (\\d+) (\\d+) (\\d+) (\\d+)");
  private static final int ROUNDS = 5;

  /** What a server managed. Requests that failed do not count. */
  record Pace(double perSecond, double p99Millis) {}

  /** One kind of request to one server, on the first so many of its tables. */
  record Work(Server server, Request request, int tables) {
    Work(Server server, Request request) {
      this(server, request, Workloads.TABLES);
    }
  }

  /**
   * The medians of each work, in their order. They take turns, because the speed of a shared
   * machine drifts by more than many of the differences between them.
   */
  List<Pace> measure(int connections, List<Work> works) throws IOException {
    List<List<Pace>> rounds = new ArrayList<>();
    for (Work work : works) {
      drive(work, connections, warmupSeconds);
      rounds.add(new ArrayList<>());
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < works.size(); i++) {
        rounds.get(i).add(drive(works.get(i), connections, seconds));
      }
    }
    return rounds.stream()
        .map(paces -> new Pace(median(paces, Pace::perSecond), median(paces, Pace::p99Millis)))
        .toList();
  }

  /** Goes on until so many requests have succeeded, and for a moment longer. */
  void repeat(int connections, Work work, long times) throws IOException {
    for (double done = 0; done < times; ) {
      double perSecond = drive(work, connections, seconds).perSecond();
      if (perSecond == 0) {
        throw new IOException("No request succeeds: " + work.request().path());
      }
      done += perSecond * seconds;
    }
  }

  private static double median(List<Pace> paces, ToDoubleFunction<Pace> figure) {
    return paces.stream().mapToDouble(figure).sorted().toArray()[paces.size() / 2];
  }

  private Pace drive(Work work, int connections, int time) throws IOException {
    Server server = work.server();
    Request request = work.request();
    List<String> command =
        new ArrayList<>(
            List.of(
                "wrk",
                "-t1",
                "-c" + connections,
                "-d" + time,
                "--timeout",
                "30",
                "-s",
                script.toString(),
                "-H",
                "Content-Type: application/json"));
    if (server.token() != null) {
      command.addAll(List.of("-H", "Authorization: Bearer " + server.token()));
    }
    String stamp = "u" + Long.toHexString(System.nanoTime()) + "_";
    command.addAll(
        List.of(
            server.url(),
            "--",
            request.method(),
            request.path(),
            request.body(),
            Integer.toString(work.tables()),
            stamp));
    String output = Rig.run(command);
    Matcher done = DONE.matcher(output);
    if (!done.find()) {
      throw new IOException("wrk gave no figures: " + output);
    }
    long requests = Long.parseLong(done.group(1));
    long errors = Long.parseLong(done.group(4));
    if (errors > 0) {
      System.err.printf(
          "%s of %s requests failed: %s %s%n", errors, requests, request.method(), request.path());
    }
    return new Pace(
        (requests - errors) * 1e6 / Long.parseLong(done.group(2)),
        Long.parseLong(done.group(3)) / 1e3);
  }
}
