package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How a vacuum's time and memory grow with the files of a table, half of which it deletes. */
record VacuumPart(Rig rig) {
  private static final String TABLE = "main.default.t";

  /** Each row is a partition, and so each write makes this many files. */
  private static final int FILES_PER_WRITE = 500;

  private record Cost(double seconds, double megabytes) {}

  void run(int files) throws IOException {
    for (String format : Rig.FORMATS) {
      Cost small = measure(format, files / 10);
      Cost large = measure(format, files);
      String work = String.format(Locale.ROOT, "vacuum of %,d files, %s", files, format);
      Report.atMost(
          12,
          "Time of a " + work,
          large.seconds(),
          " s",
          new Baseline("a tenth of them", small.seconds()));
      Report.atMost(
          3,
          "Memory of a " + work,
          large.megabytes(),
          " MB",
          new Baseline("a tenth of them", small.megabytes()));
    }
  }

  private Cost measure(String format, int files) throws IOException {
    Path data = rig.newFolder();
    int each = Math.min(FILES_PER_WRITE, files / 2);
    int writes = files / 2 / each;
    Path rows =
        Files.write(
            rig.newFolder().resolve("rows.csv"),
            Stream.concat(
                    Stream.of("id,part"), IntStream.range(0, each).mapToObj(id -> id + "," + id))
                .toList());
    Rig.run(
        tarn(
            data,
            "create",
            "--format",
            format,
            "--from",
            rows.toString(),
            "--partition_by",
            "part"));
    for (int write = 1; write < 2 * writes; write++) {
      Rig.run(
          tarn(
              data,
              "write",
              "--from",
              rows.toString(),
              "--mode",
              write == writes ? "overwrite" : "append"));
    }
    Path memory = rig.newFolder().resolve("time");
    List<String> command = new ArrayList<>(List.of("time", "--format=%M", "--output=" + memory));
    command.addAll(tarn(data, "vacuum", "--older_than", "0s", "--force"));
    Rig.run(List.of("sync"));
    double seconds = Rig.seconds(Rig.time(command));
    requireDataFiles(data, (long) writes * each);
    Rig.delete(data);
    return new Cost(seconds, Long.parseLong(Files.readString(memory).strip()) / 1024.0);
  }

  private static void requireDataFiles(Path data, long expected) throws IOException {
    try (Stream<Path> files = Files.walk(data)) {
      long found =
          files
              .map(Path::toString)
              .filter(file -> file.endsWith(".parquet") && !file.contains("_delta_log"))
              .count();
      if (found != expected) {
        throw new IOException("The vacuum left %s data files, not %s".formatted(found, expected));
      }
    }
  }

  private List<String> tarn(Path data, String action, String... flags) {
    return Stream.concat(
            rig.command("table", action, TABLE, "--data", data.toString()).stream(),
            Stream.of(flags))
        .toList();
  }
}
