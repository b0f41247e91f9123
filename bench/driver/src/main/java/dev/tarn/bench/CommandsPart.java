package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Short commands against a server, and what that server costs. */
final class CommandsPart {
  private static final String TABLE = "main.default.orders";
  private static final int ROUNDS = 11;

  /** What a build may cost more than an earlier one. */
  private static final double SLACK = 1.1;

  private CommandsPart() {}

  /** With an {@code earlier} build, the two take turns, and are compared. */
  static void run(Rig rig, Optional<Rig> earlier) throws IOException {
    List<Round> now = new ArrayList<>();
    List<Round> before = new ArrayList<>();
    for (int i = 0; i < ROUNDS; i++) {
      now.add(round(rig));
      if (earlier.isPresent()) {
        before.add(round(earlier.get()));
      }
    }
    Report.atMost(1, "`table get`", median(now, Round::get), " s", new Baseline("goal", 0.5));
    Report.atMost(
        1, "`table read`, 15 rows", median(now, Round::read), " s", new Baseline("goal", 1.5));
    if (earlier.isPresent()) {
      compare("`table get`", " s", now, before, Round::get);
      compare("`table read`, 15 rows", " s", now, before, Round::read);
      compare("Start to first answer", " s", now, before, Round::start);
      compare("Memory after those commands", " MB", now, before, Round::megabytes);
    }
  }

  private record Round(double start, double get, double read, double megabytes) {}

  private static Round round(Rig rig) throws IOException {
    try (Server server = rig.tarn(rig.newFolder())) {
      Rig.run(
          rig.command(
              "table",
              "create",
              TABLE,
              "--from",
              Orders.write(rig.newFolder(), 15).toString(),
              "--server",
              server.url()));
      return new Round(
          Rig.seconds(server.start()),
          Rig.seconds(Rig.time(rig.command("table", "get", TABLE, "--server", server.url()))),
          Rig.seconds(Rig.time(rig.command("table", "read", TABLE, "--server", server.url()))),
          server.residentMegabytes());
    }
  }

  private static void compare(
      String work,
      String unit,
      List<Round> now,
      List<Round> before,
      ToDoubleFunction<Round> figure) {
    Report.atMost(
        SLACK,
        work,
        median(now, figure),
        unit,
        new Baseline("earlier build", median(before, figure)));
  }

  private static double median(List<Round> rounds, ToDoubleFunction<Round> figure) {
    return rounds.stream().mapToDouble(figure).sorted().toArray()[rounds.size() / 2];
  }
}
