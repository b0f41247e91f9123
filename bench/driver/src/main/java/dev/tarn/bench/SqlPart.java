package dev.tarn.bench;

import dev.tarn.bench.Report.Baseline;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A small query, a query of one partition, and an upsert, as whole commands. */
final class SqlPart {
  private static final String TABLE = "main.default.orders";
  private static final int ROWS = 10_000_000;
  private static final int UPSERTED = 100_000;
  private static final int ROWS_A_DAY = 1000;

  private final Rig rig;

  SqlPart(Rig rig) {
    this.rig = rig;
  }

  void timeQueries() throws IOException {
    timeSmallQuery();
    timeOneDay();
  }

  private void timeSmallQuery() throws IOException {
    Folder folder = new Folder(rig);
    folder.create("orders", "Delta", Orders.write(rig.newFolder(), 15));
    List<Double> seconds =
        Rig.medians(
            () -> folder.time("sql", "FROM " + TABLE), () -> folder.time("table", "read", TABLE));
    Report.atMost(
        1.5, "`sql`, 15 rows", seconds.get(0), " s", new Baseline("`table read`", seconds.get(1)));
  }

  private void timeOneDay() throws IOException {
    Path many = days(1000);
    Path few = days(10);
    for (String format : Rig.FORMATS) {
      Folder folder = new Folder(rig);
      folder.create("many", format, many, "--partition_by", "day");
      folder.create("few", format, few, "--partition_by", "day");
      String day = "FROM %s WHERE day = '2030-01-05'";
      folder.require("SELECT count(*) " + day.formatted("many"), ROWS_A_DAY);
      List<Double> seconds =
          Rig.medians(
              () -> folder.time("sql", day.formatted("many"), "--output", "csv"),
              () -> folder.time("sql", day.formatted("few"), "--output", "csv"));
      Report.atMost(
          1.5,
          "One day of 1,000, " + format,
          seconds.get(0),
          " s",
          new Baseline("of 10", seconds.get(1)));
    }
  }

  /** Half of the keys are new, and the others are spread over the whole table. */
  void timeUpsert() throws IOException {
    Path table = parquet("FROM " + Orders.read(Orders.write(rig.newFolder(), ROWS)));
    Path changes =
        parquet(
            "SELECT * REPLACE (if(order_id %% 2 = 0, order_id * %s, order_id + %s) AS order_id) FROM '%s' LIMIT %s"
                .formatted(ROWS / UPSERTED, ROWS, table, UPSERTED));
    String script = rig.unpack("upsert.py").toString();
    Upsert tarn =
        folder ->
            folder.time(
                "table",
                "write",
                TABLE,
                "--from",
                changes.toString(),
                "--mode=merge",
                "--on=order_id");
    Upsert peer =
        folder ->
            Rig.time(
                List.of(
                    "python",
                    script,
                    changes.toString(),
                    folder.files("orders").toString(),
                    "order_id"));
    List<Double> seconds =
        Rig.medians(
            () -> onNewTable("Delta", table, tarn),
            () -> onNewTable("Iceberg", table, tarn),
            () -> onNewTable("Paimon", table, tarn),
            () -> onNewTable("Delta", table, peer));
    for (int i = 0; i < Rig.FORMATS.size(); i++) {
      Report.atMost(
          1,
          "Upsert 100,000 rows into 10 million, " + Rig.FORMATS.get(i),
          seconds.get(i),
          " s",
          new Baseline("delta-rs", seconds.get(Rig.FORMATS.size())));
    }
  }

  private interface Upsert {
    Duration run(Folder folder) throws IOException;
  }

  private Duration onNewTable(String format, Path rows, Upsert upsert) throws IOException {
    Folder folder = new Folder(rig);
    folder.create("orders", format, rows);
    Rig.run(List.of("sync"));
    Duration time = upsert.run(folder);
    folder.require("SELECT count(*) FROM orders", ROWS + UPSERTED / 2);
    folder.delete();
    return time;
  }

  private Path days(int days) throws IOException {
    return parquet(
        "SELECT DATE '2030-01-01' + (id // %s)::INT AS day, id, md5(id::TEXT) AS code FROM range(%s) AS ids(id)"
            .formatted(ROWS_A_DAY, days * ROWS_A_DAY));
  }

  private Path parquet(String query) throws IOException {
    Path file = rig.newFolder().resolve("rows.parquet");
    Rig.run(List.of("duckdb", "-c", "COPY (%s) TO '%s'".formatted(query, file)));
    return file;
  }
}
