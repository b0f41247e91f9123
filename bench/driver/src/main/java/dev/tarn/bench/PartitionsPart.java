package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A query for one day's rows, from a table of many daily partitions and from one of few. */
final class PartitionsPart {
  private static final LocalDate FIRST_DAY = LocalDate.of(2030, 1, 1);
  private static final int ROWS_A_DAY = 100;
  private static final int ROUNDS = 11;

  private PartitionsPart() {}

  static void run(Rig rig) throws IOException {
    try (Server server = rig.tarn(rig.newFolder())) {
      for (String format : List.of("Delta", "Iceberg", "Paimon")) {
        List<String> ofMany = query(rig, server, format, 1000);
        List<String> ofFew = query(rig, server, format, 10);
        double[] many = new double[ROUNDS];
        double[] few = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
          many[i] = Rig.seconds(Rig.time(ofMany));
          few[i] = Rig.seconds(Rig.time(ofFew));
        }
        Report.atMost(
            1.5,
            "One day of 1,000, " + format,
            median(many),
            " s",
            new Baseline("one of 10", median(few)));
      }
    }
  }

  /** Creates a table, and gives the command that reads one of its days. */
  private static List<String> query(Rig rig, Server server, String format, int days)
      throws IOException {
    String table = "main.default." + format + days;
    Stream<String> rows =
        IntStream.range(0, days * ROWS_A_DAY)
            .mapToObj(id -> id + "," + FIRST_DAY.plusDays(id / ROWS_A_DAY));
    Path file =
        Files.write(
            rig.newFolder().resolve("days.csv"), Stream.concat(Stream.of("id,day"), rows).toList());
    Rig.run(
        rig.command(
            "table",
            "create",
            table,
            "--format",
            format,
            "--partition_by",
            "day",
            "--from",
            file.toString(),
            "--server",
            server.url()));
    return rig.command(
        "sql",
        "FROM %s WHERE day = '%s'".formatted(table, FIRST_DAY.plusDays(5)),
        "--server",
        server.url());
  }

  private static double median(double[] times) {
    return Arrays.stream(times).sorted().toArray()[times.length / 2];
  }
}
