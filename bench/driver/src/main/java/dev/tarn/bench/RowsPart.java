package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Loads and exports of many rows, as whole commands, in each format. */
final class RowsPart {
  private static final String TABLE = "main.default.orders";
  private static final int TIMED_ROWS = 10_000_000;
  private static final int ROUNDS = 3;
  private static final Baseline MEMORY = new Baseline("goal", 1500);

  private final Rig rig;

  /** Each command's runs, by the program or the format and by the work. */
  private final Map<String, Map<Work, List<Cost>>> costs = new HashMap<>();

  private enum Work {
    LOAD_CSV("CSV into a new table", "delta-rs", 1.25),
    LOAD_PARQUET("Parquet into a new table", "DuckDB", 2),
    EXPORT_PARQUET("A table to Parquet", "DuckDB", 2),
    EXPORT_CSV("A table to CSV", "DuckDB", 2);

    final String title;
    final String peer;
    final double times;

    Work(String title, String peer, double times) {
      this.title = title;
      this.peer = peer;
      this.times = times;
    }
  }

  private record Cost(double seconds, double megabytes) {}

  RowsPart(Rig rig) {
    this.rig = rig;
  }

  /** The peers and the formats take turns. */
  void time() throws IOException {
    Path csv = Orders.write(rig.newFolder(), TIMED_ROWS);
    Path parquet = toParquet(csv);
    for (int i = 0; i < ROUNDS; i++) {
      runPeers(csv, parquet);
      runTarn(csv, parquet);
    }
    for (Work work : Work.values()) {
      for (String format : Rig.FORMATS) {
        Report.atMost(
            format.equals("Paimon") ? 2 * work.times : work.times,
            work.title + ", " + format,
            seconds(format, work),
            " s",
            new Baseline(work.peer, seconds(work.peer, work)));
      }
    }
    reportMemory(TIMED_ROWS);
  }

  void measureMemory(int rows) throws IOException {
    Path csv = Orders.write(rig.newFolder(), rows);
    runTarn(csv, toParquet(csv));
    reportMemory(rows);
  }

  private void reportMemory(int rows) {
    double most =
        Rig.FORMATS.stream()
            .flatMap(format -> costs.getOrDefault(format, Map.of()).values().stream())
            .flatMap(List::stream)
            .mapToDouble(Cost::megabytes)
            .max()
            .orElseThrow();
    Report.atMost(
        1,
        "Most memory of any load or export, %s million rows".formatted(rows / 1_000_000),
        most,
        " MB",
        MEMORY);
  }

  private Path toParquet(Path csv) throws IOException {
    Path parquet = csv.resolveSibling("orders.parquet");
    Rig.run(duckDb(Orders.read(csv), parquet));
    return parquet;
  }

  private void runPeers(Path csv, Path parquet) throws IOException {
    Path out = rig.newFolder();
    String from = "'" + parquet + "'";
    measure(
        "delta-rs",
        Work.LOAD_CSV,
        List.of(
            "python",
            rig.unpack("load_csv.py").toString(),
            csv.toString(),
            out.resolve("delta").toString()));
    measure("DuckDB", Work.LOAD_PARQUET, duckDb(from, out.resolve("loaded.parquet")));
    measure("DuckDB", Work.EXPORT_PARQUET, duckDb(from, out.resolve("exported.parquet")));
    measure("DuckDB", Work.EXPORT_CSV, duckDb(from, out.resolve("exported.csv")));
    Rig.delete(out);
  }

  private void runTarn(Path csv, Path parquet) throws IOException {
    for (String format : Rig.FORMATS) {
      Path out = rig.newFolder();
      String first = out.resolve("first").toString();
      String second = out.resolve("second").toString();
      measure(
          format,
          Work.LOAD_CSV,
          rig.command(
              "table",
              "create",
              TABLE,
              "--format",
              format,
              "--from",
              csv.toString(),
              "--data",
              first));
      measure(
          format,
          Work.LOAD_PARQUET,
          rig.command(
              "table",
              "create",
              TABLE,
              "--format",
              format,
              "--from",
              parquet.toString(),
              "--data",
              second));
      measure(
          format,
          Work.EXPORT_PARQUET,
          rig.command(
              "table",
              "read",
              TABLE,
              "--to",
              out.resolve("rows.parquet").toString(),
              "--data",
              first));
      measure(
          format,
          Work.EXPORT_CSV,
          rig.command(
              "table", "read", TABLE, "--to", out.resolve("rows.csv").toString(), "--data", first));
      if (Files.size(out.resolve("rows.csv")) != Files.size(csv)) {
        throw new IOException(
            "The rows of the %s table are not those that were loaded".formatted(format));
      }
      Rig.delete(out);
    }
  }

  private static List<String> duckDb(String from, Path to) {
    return List.of("duckdb", "-c", "COPY (FROM %s) TO '%s'".formatted(from, to));
  }

  private void measure(String who, Work work, List<String> command) throws IOException {
    Path figures = rig.newFolder().resolve("time");
    // What an earlier command left unsynced is not this one's to wait for.
    Rig.run(List.of("sync"));
    Duration time =
        Rig.time(
            Stream.concat(Stream.of("time", "--format=%M", "--output=" + figures), command.stream())
                .toList());
    costs
        .computeIfAbsent(who, key -> new EnumMap<>(Work.class))
        .computeIfAbsent(work, key -> new ArrayList<>())
        .add(
            new Cost(
                Rig.seconds(time), Double.parseDouble(Files.readString(figures).strip()) / 1024));
  }

  private double seconds(String who, Work work) {
    return costs.getOrDefault(who, Map.of()).getOrDefault(work, List.of()).stream()
        .mapToDouble(Cost::seconds)
        .sorted()
        .toArray()[ROUNDS / 2];
  }
}
