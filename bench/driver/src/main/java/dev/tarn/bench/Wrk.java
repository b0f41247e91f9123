package dev.tarn.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Drives a server with wrk, first to warm it up and then to measure it. */
record Wrk(Path script, int warmupSeconds, int seconds) {
  private static final Pattern DONE = Pattern.compile("done (\\d+) (\\d+) (\\d+) (\\d+)");

  /** What a server managed. */
  record Pace(double perSecond, double p99Millis, long requests, long errors) {}

  Pace measure(Server server, Request request, int connections) throws IOException {
    return measure(server, request, connections, Workloads.TABLES);
  }

  /** Requests that fail do not count. */
  Pace measure(Server server, Request request, int connections, int tables) throws IOException {
    drive(server, request, connections, tables, warmupSeconds);
    Pace pace = drive(server, request, connections, tables, seconds);
    if (pace.errors() > 0) {
      System.err.printf(
          "%s of %s requests failed: %s %s%n",
          pace.errors(), pace.requests(), request.method(), request.path());
    }
    return pace;
  }

  private Pace drive(Server server, Request request, int connections, int tables, int time)
      throws IOException {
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
            Integer.toString(tables),
            stamp));
    String output = Rig.run(command);
    Matcher done = DONE.matcher(output);
    if (!done.find()) {
      throw new IOException("wrk gave no figures: " + output);
    }
    long requests = Long.parseLong(done.group(1));
    long errors = Long.parseLong(done.group(4));
    return new Pace(
        (requests - errors) * 1e6 / Long.parseLong(done.group(2)),
        Long.parseLong(done.group(3)) / 1e3,
        requests,
        errors);
  }
}
