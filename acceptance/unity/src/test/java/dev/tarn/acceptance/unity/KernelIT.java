package dev.tarn.acceptance.unity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.acceptance.Shell;
import dev.tarn.acceptance.unity.KernelClient.Api;
import dev.tarn.acceptance.unity.KernelClient.Table;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Delta Kernel's Unity committer and Tarn's command line share catalog-managed tables. */
@Tag("slow")
class KernelIT {
  @RegisterExtension static final SharedServer TARN = new SharedServer();

  @ParameterizedTest
  @EnumSource
  void eachReadsWhatTheOtherWrote(Api api) throws IOException {
    KernelClient kernel = new KernelClient(TARN.url(), api);
    Table table = kernel.create("shared_" + api, Map.of("delta.checkpointInterval", "3"));
    kernel.append(table, 1, 2);
    kernel.append(table, 3);
    assertThat(log(table).resolve("%020d.json".formatted(1))).doesNotExist();

    assertThat(read(TARN.shell(), table)).containsExactly("id", "1", "2", "3");
    write(TARN.shell(), table, 4);

    assertThat(log(table).resolve("%020d.json".formatted(1))).exists();
    assertThat(log(table).resolve("%020d.checkpoint.parquet".formatted(3))).exists();
    assertThat(kernel.append(table, 5)).isEqualTo(4);
    assertThat(kernel.read(table)).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void kernelReadsWhatTarnWroteToATableWithTheSuggestedFeatures() throws IOException {
    KernelClient kernel = new KernelClient(TARN.url(), Api.DELTA_V1);
    Table table =
        kernel.create(
            "suggested",
            Map.of(
                "delta.columnMapping.mode",
                "name",
                "delta.enableRowTracking",
                "true",
                "delta.parquet.compression.codec",
                "zstd"));

    write(TARN.shell(), table, 7);
    write(TARN.shell(), table, 8);

    assertThat(kernel.read(table)).containsExactlyInAnyOrder(7L, 8L);
    assertThat(TARN.server().get("/api/2.1/unity-catalog/tables/" + table.fullName()).body())
        .contains("\"delta.rowTracking.rowIdHighWaterMark\":\"1\"");
  }

  @Test
  void aServerThatIsKilledBetweenCommitAndBackfillLosesNothing(@TempDir Path folder)
      throws IOException {
    Shell shell = new Shell(folder);
    Table table;
    try (Server server = shell.serve()) {
      KernelClient kernel = new KernelClient(server.url(), Api.DELTA_V1);
      table = kernel.create("t", Map.of());
      kernel.append(table, 1);
      kernel.append(table, 2);
    }

    assertThat(log(table).resolve("%020d.json".formatted(1))).doesNotExist();
    assertThat(read(shell, table)).containsExactly("id", "1", "2");
    try (Server server = shell.serve()) {
      KernelClient kernel = new KernelClient(server.url(), Api.CLASSIC);
      kernel.publish(table);
      assertThat(kernel.append(table, 3)).isEqualTo(3);
      assertThat(kernel.read(table)).containsExactlyInAnyOrder(1L, 2L, 3L);
    }
  }

  private static List<String> read(Shell shell, Table table) {
    return shell.run("tarn table read --full_name " + table.fullName() + " --output csv").lines();
  }

  private static void write(Shell shell, Table table, long id) {
    shell
        .run(
            "printf 'id\\n%s\\n' | tarn table write --full_name %s --from -"
                .formatted(id, table.fullName()))
        .succeeded();
  }

  private static Path log(Table table) {
    return Path.of(URI.create(table.location())).resolve("_delta_log");
  }
}
