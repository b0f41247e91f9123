package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Optimizes a table that has many small files, as a whole command, in each format. */
final class OptimizePart {
  private static final String TABLE = "main.default.orders";
  private static final int ROWS_PER_FILE = 5_000;
  private static final int ROUNDS = 3;
  private static final Pattern SECONDS = Pattern.compile("seconds=(\\S+)");

  private final Rig rig;
  private final String sparkClassPath;
  private final int files;
  private final Map<String, List<Double>> seconds = new HashMap<>();
  private double megabytes;

  OptimizePart(Rig rig, String sparkClassPath, int files) {
    this.rig = rig;
    this.sparkClassPath = sparkClassPath;
    this.files = files;
  }

  void run() throws IOException {
    for (String format : Rig.FORMATS) {
      Folder folder = fill(format);
      String filled = Instant.now().toString();
      for (int round = 0; round < ROUNDS; round++) {
        if (format.equals("Delta")) {
          note("delta-rs", timeDeltaRs(folder));
        } else if (format.equals("Iceberg")) {
          note("Spark", timeSpark(folder));
          folder.time("table", "restore", TABLE, "--as_of", filled);
        }
        note(format, timeTarn(folder));
        folder.require("SELECT count(*) FROM orders", (long) files * ROWS_PER_FILE);
        folder.time("table", "restore", TABLE, "--as_of", filled);
      }
      folder.delete();
    }
    String work = "Optimizing %,d files, ".formatted(files);
    for (String format : Rig.FORMATS) {
      Report.atMost(1, work + format, median(format), " s", baseline("delta-rs"));
    }
    Report.atMost(0.25, work + "Iceberg", median("Iceberg"), " s", baseline("Spark"));
    Report.atMost(1, work + "most memory", megabytes, " MB", new Baseline("goal", 1500));
  }

  private Folder fill(String format) throws IOException {
    Folder folder = new Folder(rig);
    folder.time(
        "table",
        "create",
        TABLE,
        "--format",
        format,
        "--columns",
        "order_id LONG, ordered_on DATE, product STRING, quantity INT, price DECIMAL(18,2), customer STRING, shipped BOOLEAN",
        "--storage_location",
        folder.files("orders").toString());
    Rig.run(
        List.of(
            Rig.JAVA,
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
            "-cp",
            rig.classPath(),
            "--source",
            "17",
            rig.unpack("SmallFiles.java.txt").toString(),
            folder.data().toString(),
            Integer.toString(files),
            Integer.toString(ROWS_PER_FILE)));
    return folder;
  }

  private double timeTarn(Folder folder) throws IOException {
    Path figures = rig.newFolder().resolve("time");
    List<String> command = new ArrayList<>(List.of("time", "--format=%M", "--output=" + figures));
    command.addAll(rig.command("table", "optimize", TABLE, "--data", folder.data().toString()));
    double taken = time(command);
    megabytes = Math.max(megabytes, Double.parseDouble(Files.readString(figures).strip()) / 1024);
    return taken;
  }

  private double timeDeltaRs(Folder folder) throws IOException {
    Path copy = rig.newFolder().resolve("orders");
    Rig.run(List.of("cp", "-a", folder.files("orders").toString(), copy.toString()));
    double taken = time(List.of("python", rig.unpack("compact.py").toString(), copy.toString()));
    Rig.delete(copy);
    return taken;
  }

  /** Without the start of its session, which its users have running. */
  private double timeSpark(Folder folder) throws IOException {
    try (Server server = rig.tarn(folder.data())) {
      String output =
          Rig.run(
              List.of(
                  Rig.JAVA,
                  "-Xmx4g",
                  "--add-opens=java.base/java.nio=ALL-UNNAMED",
                  "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                  "--add-opens=java.base/sun.util.calendar=ALL-UNNAMED",
                  "-cp",
                  sparkClassPath,
                  "--source",
                  "17",
                  rig.unpack("RewriteDataFiles.java.txt").toString(),
                  server.url(),
                  rig.newFolder().toString()));
      return Double.parseDouble(
          SECONDS.matcher(output).results().findFirst().orElseThrow().group(1));
    }
  }

  private static double time(List<String> command) throws IOException {
    // What an earlier command left unsynced is not this one's to wait for.
    Rig.run(List.of("sync"));
    return Rig.seconds(Rig.time(command));
  }

  private void note(String who, double taken) {
    seconds.computeIfAbsent(who, key -> new ArrayList<>()).add(taken);
  }

  private Baseline baseline(String peer) {
    return new Baseline(peer, median(peer));
  }

  private double median(String who) {
    return seconds.getOrDefault(who, List.of()).stream().sorted().toList().get(ROUNDS / 2);
  }
}
