package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A limit on the size of files stands in for a full disk, which only root could mount. */
@Tag("slow")
class FullDiskIT {
  /** 2 MiB, which leaves room for the native libraries that Java unpacks. */
  private static final String LIMITED = "ulimit -f 4096 && exec ";

  @TempDir Path folder;

  @Test
  void aServerRefusesChangesClearlyGoesOnReadingAndLosesNothing() {
    Shell shell = new Shell(folder);
    List<String> acknowledged = new ArrayList<>(List.of("main"));
    try (Server server = shell.serve(LIMITED + "tarn serve")) {
      Server.Answer refusal = fill(server, acknowledged);

      assertThat(refusal.status()).isEqualTo(507);
      assertThat(refusal.body()).contains("tarn.db", "nothing was changed", "full");
      assertThat(Catalogs.names(server)).containsExactlyInAnyOrderElementsOf(acknowledged);
    }

    try (Server server = shell.serve()) {
      assertThat(Catalogs.names(server)).containsExactlyInAnyOrderElementsOf(acknowledged);
      assertThat(Catalogs.create(server, "with_room_again", "").status()).isEqualTo(200);
    }
  }

  @Test
  void aLoadThatDoesNotFitCommitsNothingAndLeavesNoFile() throws IOException {
    Stream<String> incompressible = Stream.generate(UUID::randomUUID).map(UUID::toString);
    Files.write(
        folder.resolve("large.csv"),
        Stream.concat(Stream.of("id"), incompressible.limit(100_000)).toList());
    Shell shell = new Shell(folder);
    shell.run("printf 'id\\nkept\\n' | tarn table create main.default.t --from -").succeeded();
    List<Path> before = tableFiles(shell);

    shell
        .run(LIMITED + "tarn table write main.default.t --from large.csv")
        .failed("main.default.t", "File too large");

    assertThat(tableFiles(shell)).isEqualTo(before);
    assertThat(shell.run("tarn table read main.default.t --output csv").lines())
        .containsExactly("id", "kept");
  }

  /** Creates large catalogs until one is refused, and returns that answer. */
  private static Server.Answer fill(Server server, List<String> acknowledged) {
    for (int i = 0; i < 200; i++) {
      Server.Answer answer = Catalogs.create(server, "c" + i, "x".repeat(50_000));
      if (answer.status() != 200) {
        return answer;
      }
      acknowledged.add("c" + i);
    }
    throw new AssertionError("The store took far more than its limit");
  }

  private static List<Path> tableFiles(Shell shell) throws IOException {
    try (Stream<Path> files = Files.walk(shell.data().resolve("warehouse"))) {
      return files.sorted().toList();
    }
  }
}
