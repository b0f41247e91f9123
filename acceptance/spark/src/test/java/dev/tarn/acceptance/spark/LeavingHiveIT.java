package dev.tarn.acceptance.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.tarn.acceptance.Daemon;
import dev.tarn.acceptance.MetastoreProgram;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Spark job that only speaks Hive's protocol moves from a real metastore to Tarn. */
class LeavingHiveIT {
  private static final String COLUMNS = " (id INT, Note STRING, Day INT) ";

  /** Spark's own sources, Hive's SerDe, and the formats with a log. */
  private static final Map<String, String> TABLES =
      new TreeMap<>(
          Map.of(
              "sales.parquet", COLUMNS + "USING parquet PARTITIONED BY (Day)",
              "sales.csv", COLUMNS + "USING csv OPTIONS (header true) PARTITIONED BY (Day)",
              "sales.text", " (id INT, Note STRING) PARTITIONED BY (Day INT) STORED AS TEXTFILE",
              "sales.delta", COLUMNS + "USING delta PARTITIONED BY (Day)",
              "ice.sales.iceberg", COLUMNS + "USING iceberg PARTITIONED BY (Day)"));

  @TempDir Path folder;
  private Shell shell;
  private SparkSession spark;

  @Test
  void theSameJobReadsEqualRowsAndGoesOnWriting() throws IOException {
    shell = new Shell(folder);
    int old = Daemon.freePort();
    // Spark's own client does not work with version 4, which has no get_table.
    MetastoreProgram program =
        new MetastoreProgram(Shell.CHECKOUT, 3, Files.createDirectory(folder.resolve("metastore")));
    try (Daemon metastore =
        program.start(old, "-Xmx512m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")) {
      run(old, this::fill);
      String command = "tarn import thrift://127.0.0.1:" + old + " --into main";
      shell.run(command).succeeded();
      shell.run(command + " --take_over").succeeded();
    }
    int port = Daemon.freePort();
    try (Server tarn = shell.serve("exec tarn serve --hive_port " + port)) {
      shell.export("TARN_SERVER", tarn.url());
      run(
          port,
          () ->
              assertAll(
                  this::readsWhatWasFilled,
                  this::writesToEachTable,
                  this::changesPartitions,
                  this::replacesTables,
                  this::opensTarnsOwnTables));
    }
  }

  private void fill() {
    spark.sql("CREATE DATABASE sales");
    TABLES.forEach(
        (table, definition) -> {
          spark.sql("CREATE TABLE " + table + definition);
          spark.sql("INSERT INTO " + table + " VALUES (1, 'a', 9), (2, 'b', 10)");
        });
    spark.sql("CREATE VIEW sales.late AS SELECT id, Note FROM sales.csv WHERE Day > 9");
    readsWhatWasFilled();
  }

  private void readsWhatWasFilled() {
    TABLES
        .keySet()
        .forEach(
            table ->
                assertThat(rows("SELECT * FROM " + table))
                    .as(table)
                    .containsExactly("1,a,9", "2,b,10"));
    assertThat(rows("SELECT * FROM sales.late")).containsExactly("2,b");
    assertThat(rows("SELECT id FROM sales.parquet WHERE Day > 9")).containsExactly("2");
  }

  private void writesToEachTable() {
    for (String table : TABLES.keySet()) {
      spark.sql("INSERT INTO " + table + " VALUES (3, 'c', 11)");
      spark.sql("INSERT OVERWRITE " + table + " PARTITION (Day = 9) VALUES (4, 'd')");
      assertThat(rows("SELECT * FROM " + table))
          .as(table)
          .containsExactly("2,b,10", "3,c,11", "4,d,9");
    }
    String all =
        TABLES.keySet().stream()
            .map(table -> "SELECT id FROM main." + table.replace("ice.", "") + " WHERE day < 11")
            .collect(Collectors.joining(" UNION ALL "));
    assertThat(
            shell
                .run(
                    "tarn sql --output csv 'SELECT id, count(*) AS n FROM ("
                        + all
                        + ") GROUP BY id ORDER BY id'")
                .succeeded()
                .lines())
        .containsExactly("id,n", "2,5", "4,5");
  }

  /** The tables were managed in the metastore, and so they are in Tarn. */
  private void changesPartitions() {
    for (String table : List.of("sales.parquet", "sales.text")) {
      spark.sql("ALTER TABLE " + table + " DROP PARTITION (Day = 10)");
      spark.sql("ALTER TABLE " + table + " PARTITION (Day = 11) RENAME TO PARTITION (Day = 12)");
      spark.sql("INSERT INTO " + table + " VALUES (5, 'e', 10), (6, 'f', 11)");
      assertThat(rows("SELECT * FROM " + table))
          .as(table)
          .containsExactly("3,c,12", "4,d,9", "5,e,10", "6,f,11");
    }
  }

  /** As a nightly job does: it builds a table aside, drops the old one, and takes its name. */
  private void replacesTables() {
    for (String table : List.of("sales.csv", "sales.text", "sales.delta")) {
      spark.sql("DROP TABLE " + table);
      spark.sql("CREATE TABLE " + table + TABLES.get(table));
      spark.sql("INSERT INTO " + table + " VALUES (7, 'g', 9)");
      assertThat(rows("SELECT * FROM " + table)).as(table).containsExactly("7,g,9");
    }
    for (int night = 1; night <= 2; night++) {
      spark.sql(
          "CREATE TABLE sales.next USING parquet PARTITIONED BY (Day) AS SELECT 1 id, "
              + night
              + " Day");
      spark.sql("DROP TABLE sales.parquet");
      spark.sql("ALTER TABLE sales.next RENAME TO sales.parquet");
      assertThat(rows("SELECT * FROM sales.parquet")).containsExactly("1," + night);
    }
  }

  private void opensTarnsOwnTables() {
    shell
        .run(
            """
            mkdir -p plain/day=1 && printf 'id,note\\n1,"a,b"\\n' > plain/day=1/rows.csv &&
            tarn table create main.sales.plain --format CSV --storage_location plain \\
              --columns 'id INT, note STRING, day INT' --partition_by day &&
            tarn sql 'CREATE TABLE main.sales.Copied AS FROM main.sales.plain'
            """)
        .succeeded();
    assertThat(rows("SELECT * FROM sales.plain UNION ALL SELECT * FROM sales.copied"))
        .containsExactly("1,a,b,1", "1,a,b,1");
  }

  /** Only the metastore's address differs from one run to the next. */
  private void run(int port, Runnable job) {
    spark =
        Spark.local(folder.resolve("warehouse").toString())
            .enableHiveSupport()
            .config("spark.hadoop.hive.metastore.uris", "thrift://127.0.0.1:" + port)
            .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
            .config("spark.hadoop.hive.exec.scratchdir", folder.resolve("scratch").toString())
            .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
            .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
            .config("spark.sql.catalog.ice.type", "hive")
            .getOrCreate();
    try {
      job.run();
    } finally {
      spark.stop();
    }
  }

  private List<String> rows(String query) {
    return spark.sql(query).collectAsList().stream()
        .map(row -> row.mkString(","))
        .sorted()
        .toList();
  }
}
