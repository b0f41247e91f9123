package dev.tarn.acceptance.pyiceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Daemon;
import dev.tarn.acceptance.GuardedLake;
import dev.tarn.acceptance.LargeLoad;
import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * PyIceberg, set up by {@code tarn connect pyiceberg}. The path needs {@code minio} and a {@code
 * python3} with PyIceberg, Polars, s3fs and thrift, and {@code DELTA_RS_PYTHON} names one with
 * delta-rs.
 */
class PyIcebergIT {
  private static final Path CLIENT =
      Shell.CHECKOUT.resolve("acceptance/pyiceberg/src/test/python/client.py");

  @TempDir Path folder;

  @Test
  void seesWhatDeltaRsSeesAfterEachOfTwentyCommits() {
    Shell shell = new Shell(folder);
    try (Server server = shell.serve()) {
      connect(shell, "main", server.url());

      assertThat(client(shell, "main follow \"${DELTA_RS_PYTHON:?}\""))
          .isEqualTo(IntStream.range(0, 20).mapToObj(version -> version + " same").toList());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"delta", "mapped", "paimon"})
  void itAndPolarsReadMirrorsOfWhatTarnWrites(String kind) {
    Shell shell = new Shell(folder);
    try (Server server = shell.serve()) {
      connect(shell, "main", server.url());

      assertThat(mirrors(shell, "own " + kind))
          .hasSize(32)
          .allMatch(line -> line.endsWith(" same"));
    }
  }

  @Test
  void readsPartitionsThatFilesLackRightOrIsRefused() {
    Shell shell = new Shell(folder);
    try (Server server = shell.serve()) {
      connect(shell, "main", server.url());

      assertThat(mirrors(shell, "foreign \"${DELTA_RS_PYTHON:?}\""))
          .satisfiesExactly(
              flag -> assertThat(flag).isEqualTo("[False, True]"),
              throughPyIceberg -> assertThat(throughPyIceberg).isEqualTo("1"),
              polars -> assertThat(polars).contains("PARQUET:field_id"),
              mixed -> assertThat(mixed).contains("cannot tell zero or false from null", "'n'"),
              precise -> assertThat(precise).contains("would lose digits", "'p'", "0.13"));
    }
  }

  @Test
  void itsHiveCatalogWorksOnTheMetastoreEndpoint() throws IOException {
    Shell shell =
        new Shell(folder).export("CLIENT", CLIENT.resolveSibling("hive_catalog.py").toString());
    int port = Daemon.freePort();
    try (Server server = shell.serve("exec tarn serve --hive_port " + port)) {
      shell.export("TARN_SERVER", server.url());
      shell.run("tarn connect pyiceberg --hive_port " + port + " > ~/.pyiceberg.yaml").succeeded();

      assertThat(client(shell, ""))
          .containsExactly(
              "HiveCatalog", "gold", "[{'id': 2, 'note': None}]", "taken", "[('py', 'orders')]");
      assertThat(shell.run("tarn table read main.py.orders --output csv").lines())
          .containsExactly("id,note", "2,");
    }
  }

  @Test
  void readsALargeLoadWholeAndFiltered() {
    Shell shell = new Shell(folder);
    try (Server server = shell.serve()) {
      connect(shell, "main", server.url());
      client(shell, "main large rows.parquet");
      LargeLoad.create(shell, "t", "ICEBERG", "rows.parquet");

      assertThat(client(shell, "main compare default.t")).hasSize(4).containsOnly("same");
    }
  }

  @Test
  void worksOnS3WithATokenAndVendedCredentialsOnly() throws IOException {
    try (GuardedLake lake = new GuardedLake(folder)) {
      Shell shell = lake.shell();
      connect(shell, "sales", lake.storeUrl());

      assertThat(client(shell, "sales life"))
          .containsExactly(
              "[{'id': 2, 'n': 22, 'note': None}, {'id': 3, 'n': 30, 'note': None}]",
              "[{'id': 1, 'n': 10}, {'id': 2, 'n': 20}]",
              "[('py', 'orders')]");

      shell
          .run(
              """
              set -e
              tarn table read sales.py.orders --output csv | cut -d, -f1 > ids.csv
              tarn table create sales.py.delta --from ids.csv
              tarn table create sales.py.paimon --from ids.csv --format PAIMON
              """)
          .succeeded();
      assertThat(client(shell, "sales trespass py.delta"))
          .containsExactly(
              "delete data denied",
              "overwrite data denied",
              "delete metadata denied",
              "read next door denied");
      shell.run("printf 'id\\n4\\n' | tarn table write sales.py.delta --from -").succeeded();
      assertThat(client(shell, "sales read py.delta py.paimon"))
          .containsExactly("[{'id': 2}, {'id': 3}, {'id': 4}]", "[{'id': 2}, {'id': 3}]");
    }
  }

  /** Over HTTPS, its uploads come in chunks. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void worksOnS3ByRemoteSigningOnly(boolean tls) throws IOException {
    try (GuardedLake lake = new GuardedLake(folder, tls)) {
      Shell shell = lake.shell();
      connect(shell, "sales", lake.storeUrl());
      shell
          .run("echo '    header.X-Iceberg-Access-Delegation: remote-signing' >> ~/.pyiceberg.yaml")
          .succeeded();

      assertThat(client(shell, "sales life")).hasSize(3);
      assertThat(shell.run("tarn table read sales.py.orders --output csv").lines())
          .containsExactlyInAnyOrder("id,n,note", "2,22,", "3,30,");
    }
  }

  private static void connect(Shell shell, String catalog, String store) {
    shell.export("CLIENT", CLIENT.toString()).export("STORE", store);
    shell.run("tarn connect pyiceberg --catalog " + catalog + " > ~/.pyiceberg.yaml").succeeded();
  }

  private static List<String> mirrors(Shell shell, String arguments) {
    shell.export("MIRRORS", CLIENT.resolveSibling("mirrors.py").toString());
    return shell.run("python3 \"$MIRRORS\" " + arguments).lines();
  }

  private static List<String> client(Shell shell, String arguments) {
    return shell.run("python3 \"$CLIENT\" " + arguments).lines();
  }
}
