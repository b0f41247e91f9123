package dev.tarn.acceptance.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.acceptance.GuardedLake;
import java.nio.file.Path;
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
    trino = new Trino(lake, folder);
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
}
