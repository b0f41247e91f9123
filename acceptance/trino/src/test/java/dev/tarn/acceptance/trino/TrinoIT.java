package dev.tarn.acceptance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.GuardedLake;
import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Trino on S3, with a token and vended credentials only. */
class TrinoIT {
  @TempDir static Path folder;
  private static GuardedLake lake;
  private static Trino trino;

  @BeforeAll
  static void start() throws Exception {
    lake = new GuardedLake(folder);
    // Trino takes keys from the catalog, but not the store's address.
    String sales =
        lake.shell().run("tarn connect trino --catalog sales").succeeded().out()
            + "s3.endpoint=%s\ns3.region=us-east-1\ns3.path-style-access=true\n"
                .formatted(lake.storeUrl());
    trino = new Trino(lake.shell(), folder, Map.of("sales", sales));
    trino.run("CREATE SCHEMA shop");
  }

  @AfterAll
  static void stop() {
    Optional.ofNullable(trino).ifPresent(Trino::close);
    Optional.ofNullable(lake).ifPresent(GuardedLake::close);
  }

  @Test
  void anIcebergTableLivesItsWholeLife() throws Exception {
    trino.run(
        """
        CREATE TABLE t WITH (partitioning = ARRAY['region']) AS SELECT 1 AS id, 'eu' AS region, 10 AS amount;
        INSERT INTO t VALUES (2, 'us', 20), (3, 'us', 30);
        UPDATE t SET amount = 11 WHERE id = 1;
        DELETE FROM t WHERE id = 3;
        ALTER TABLE t RENAME COLUMN amount TO total;
        ALTER TABLE t RENAME TO orders""");

    assertThat(trino.run("SELECT * FROM orders ORDER BY id"))
        .containsExactly("[1,\"eu\",11]", "[2,\"us\",20]");
    assertThat(lake.shell().run("tarn table read sales.shop.orders --output csv").lines())
        .containsExactlyInAnyOrder("id,region,total", "1,eu,11", "2,us,20");

    trino.run("DROP TABLE orders");
    assertThat(trino.run("SHOW TABLES LIKE 'orders'")).isEmpty();
  }

  @Test
  void aViewIsKept() throws Exception {
    assertThat(trino.run("CREATE VIEW answers AS SELECT 42 AS n; SELECT * FROM answers"))
        .containsExactly("[42]");
    assertThat(trino.run("DROP VIEW answers; SHOW TABLES LIKE 'answers'")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void otherFormatsAreReadAndNotChanged(String format) throws Exception {
    lake.shell()
        .run(
            "printf 'part,id\\n0,1\\n,2\\n' > rows.csv && tarn table create sales.shop.%s --format %s --from rows.csv --partition_by part"
                .formatted(format, format))
        .succeeded();

    assertThatThrownBy(() -> trino.run("DROP TABLE " + format))
        .hasMessageContaining("has the format " + format);
    assertThat(trino.run("SELECT * FROM " + format + " ORDER BY id"))
        .containsExactly("[0,1]", "[null,2]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "paimon"})
  void aMirrorIsReadThroughChangesOfColumnsAndBackInTime(String format) throws Exception {
    String table = "changed_" + format;
    Shell shell = lake.shell().export("TABLE", "sales.shop." + table).export("FORMAT", format);
    shell
        .run(
            """
            echo '{"order id": 1, "p": 9.9, "price": 1.25, "n": 2, "tags": ["a"], "item": {"k": [3]}, "at": "2030-01-02T03:04:05.006"}' > order.jsonl
            tarn table create $TABLE --format $FORMAT --from order.jsonl --partition_by p --columns \\
              '`order id` INT, p DOUBLE, price DECIMAL(5,2), n INT, tags ARRAY<STRING>, item STRUCT<k: ARRAY<INT>>, at TIMESTAMP_NTZ'
            """)
        .succeeded();
    String first = trino.run("SELECT snapshot_id FROM \"" + table + "$snapshots\"").get(0);
    shell
        .run(
            """
            set -e
            tarn table alter $TABLE --retype_column '`order id` LONG' --retype_column 'price DECIMAL(20,2)' --rename_column tags=labels
            sed 's/tags/labels/; s/: 1,/: 5000000000,/' order.jsonl > next.jsonl
            tarn table write $TABLE --from next.jsonl
            """)
        .succeeded();
    String row = "[1,9.9,\"1.25\",2,[\"a\"],[[3]],\"2030-01-02 03:04:05.006\"]";

    assertThat(trino.run("SELECT * FROM " + table + " WHERE \"order id\" = 1 AND p = 9.9e0"))
        .containsExactly(row);
    assertThat(trino.run("SELECT max(\"order id\") FROM " + table)).containsExactly("[5000000000]");
    assertThat(
            trino.run(
                "SELECT * FROM "
                    + table
                    + " FOR VERSION AS OF "
                    + first.replaceAll("[\\[\\]]", "")))
        .containsExactly(row);

    shell.run("tarn table alter $TABLE --retype_column 'n DOUBLE'").succeeded();
    assertThat(trino.run("SELECT n, labels FROM " + table + " WHERE n > 1.5"))
        .containsExactly("[2.0,[\"a\"]]", "[2.0,[\"a\"]]");
  }
}
