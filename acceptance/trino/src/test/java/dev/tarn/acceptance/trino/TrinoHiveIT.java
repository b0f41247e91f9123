package dev.tarn.acceptance.trino;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Daemon;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Trino's Hive, Delta and Iceberg connectors, through the Hive Metastore endpoint. */
class TrinoHiveIT {
  @TempDir static Path folder;
  private static Shell shell;
  private static Server server;
  private static Trino trino;

  @BeforeAll
  static void start() throws Exception {
    shell = new Shell(folder);
    int port = Daemon.freePort();
    server = shell.serve("exec tarn serve --hive_port " + port);
    String hive =
        shell.run("tarn connect trino --hive_port " + port).succeeded().out()
            + "fs.hadoop.enabled=true\n";
    trino =
        new Trino(
            shell,
            folder,
            Map.of(
                "sales",
                hive,
                "delta",
                hive.replace("name=hive", "name=delta_lake"),
                "lake",
                hive.replace("name=hive", "name=iceberg")));
    trino.run("CREATE SCHEMA shop");
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(trino).ifPresent(Trino::close);
    Optional.ofNullable(server).ifPresent(Server::close);
  }

  @Test
  void aPartitionedHiveTableLivesItsWholeLife() throws Exception {
    trino.run(
        """
        CREATE TABLE t WITH (format = 'PARQUET', partitioned_by = ARRAY['region']) AS SELECT 1 AS id, 'eu' AS region;
        INSERT INTO t VALUES (2, 'us'), (3, 'eu'), (4, 'as');
        DELETE FROM t WHERE region = 'as';
        ANALYZE t;
        ALTER TABLE t ADD COLUMN note VARCHAR;
        ALTER TABLE t RENAME TO orders;
        CREATE VIEW europe AS SELECT id FROM orders WHERE region = 'eu'""");

    assertThat(trino.run("SELECT * FROM europe ORDER BY id")).containsExactly("[1]", "[3]");
    assertThat(trino.run("SHOW STATS FOR orders").get(0))
        .startsWith("[\"id\"")
        .endsWith("\"1\",\"3\"]");
    assertThat(trino.run("SHOW TABLES")).contains("[\"europe\"]", "[\"orders\"]");
    assertThat(shell.run("tarn table read main.shop.orders --output csv").lines())
        .containsExactlyInAnyOrder("id,note,region", "1,,eu", "2,,us", "3,,eu");
    assertThat(
            trino.run(
                "DROP TABLE orders; CREATE TABLE orders AS SELECT 9 AS id; SELECT * FROM orders"))
        .containsExactly("[9]");
  }

  @Test
  void deltaAndIcebergTablesBecomeNativeOnes() throws Exception {
    for (String catalog : List.of("delta", "lake")) {
      String table = catalog + ".shop.in_" + catalog;
      trino.run("CREATE TABLE " + table + " AS SELECT 1 AS id");
      shell
          .run("printf 'id\\n3\\n' | tarn table write main.shop.in_" + catalog + " --from -")
          .succeeded();

      assertThat(trino.run("SELECT * FROM %1$s ORDER BY id".formatted(table)))
          .containsExactly("[1]", "[3]");
      assertThat(
              trino.run(
                  "DROP TABLE %1$s; CREATE TABLE %1$s (id INT); SELECT * FROM %1$s"
                      .formatted(table)))
          .isEmpty();
    }
    // On a local disk, Trino changes no Delta table once it has created it.
    assertThat(
            trino.run(
                "INSERT INTO lake.shop.in_lake VALUES 4, 5; DELETE FROM lake.shop.in_lake WHERE id = 4; SELECT * FROM lake.shop.in_lake"))
        .containsExactly("[5]");
  }

  @Test
  void aDeltaTableThatTarnMadeIsRead() throws Exception {
    shell
        .run(
            "printf 'id\\n7\\n' > rows.csv && tarn table create main.shop.made --format delta --from rows.csv")
        .succeeded();

    assertThat(trino.run("SELECT * FROM delta.shop.made")).containsExactly("[7]");
  }
}
