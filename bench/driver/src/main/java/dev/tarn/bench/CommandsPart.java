package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/** The command line: short commands against a server, and the load of a large file. */
final class CommandsPart {
  private static final String TABLE = "main.default.orders";
  private static final List<String> PRODUCTS =
      List.of("Trail map", "\"Tent, two-person\"", "Water bottle", "Compass", "Wool socks");

  private final Rig rig;

  CommandsPart(Rig rig) {
    this.rig = rig;
  }

  void shortCommands() throws IOException {
    try (Server server = rig.tarn(rig.newFolder())) {
      Rig.run(
          rig.command(
              "table", "create", TABLE, "--from", orders(15).toString(), "--server", server.url()));
      double get =
          Rig.median(() -> Rig.time(rig.command("table", "get", TABLE, "--server", server.url())));
      double read =
          Rig.median(() -> Rig.time(rig.command("table", "read", TABLE, "--server", server.url())));
      Report.atMost(1, "`table get`", get, " s", new Baseline("goal", 0.5));
      Report.atMost(1, "`table read`, 15 rows", read, " s", new Baseline("goal", 1.5));
    }
  }

  /** Both programs infer the types, and make a Delta table. */
  void load() throws IOException {
    double million = load(orders(1_000_000));
    Path large = orders(10_000_000);
    double tarn = load(large);
    double peer =
        Rig.seconds(
            Rig.time(
                List.of(
                    "python",
                    rig.unpack("load_csv.py").toString(),
                    large.toString(),
                    rig.newFolder().toString())));
    Report.atMost(
        10, "Load 10 million rows of CSV", tarn, " s", new Baseline("1 million", million));
    Report.atMost(3, "Load 10 million rows of CSV", tarn, " s", new Baseline("delta-rs", peer));
  }

  private double load(Path file) throws IOException {
    return Rig.seconds(
        Rig.time(
            rig.command(
                "table",
                "create",
                TABLE,
                "--from",
                file.toString(),
                "--data",
                rig.newFolder().toString())));
  }

  private Path orders(int rows) throws IOException {
    Path file = rig.newFolder().resolve("orders.csv");
    SplittableRandom random = new SplittableRandom(rows);
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write("order_id,ordered_on,product,quantity,price,customer,shipped\n");
      for (int id = 0; id < rows; id++) {
        out.write(
            String.join(
                ",",
                Integer.toString(id),
                LocalDate.of(2030, 1, 1).plusDays(random.nextInt(365)).toString(),
                PRODUCTS.get(random.nextInt(PRODUCTS.size())),
                Integer.toString(random.nextInt(1, 20)),
                BigDecimal.valueOf(random.nextInt(100, 50_000), 2).toString(),
                "c" + random.nextInt(1_000_000),
                Boolean.toString(random.nextBoolean())));
        out.write('\n');
      }
    }
    return file;
  }
}
