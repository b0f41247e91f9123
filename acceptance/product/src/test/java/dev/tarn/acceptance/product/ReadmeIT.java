package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeIT {
  @TempDir Path folder;
  private Readme readme;
  private Shell shell;

  @BeforeEach
  void standInAFreshCheckout() throws IOException {
    Files.createSymbolicLink(folder.resolve("bin"), Shell.DISTRIBUTION.resolve("bin"));
    Path samples = Files.createDirectory(folder.resolve("samples"));
    for (String name : Shell.CHECKOUT.resolve("samples").toFile().list()) {
      Files.copy(Shell.CHECKOUT.resolve("samples").resolve(name), samples.resolve(name));
    }
    readme = Readme.load();
    shell = new Shell(folder);
  }

  @Test
  void theCommandsPrintWhatItShowsWithNoServer() {
    assertThat(runFirstExample()).isNotEmpty().isEqualTo(readme.output());
  }

  @Test
  void theCommandsPrintTheSameWhileItsServerRunsAndThatServesTheTable() {
    try (Server server = shell.serve("exec " + readme.commands("bin/tarn serve").get(0))) {
      assertThat(runFirstExample()).isNotEmpty().isEqualTo(readme.output());

      for (String curl : readme.commands("curl ")) {
        Server.Answer answer = server.get(curl.replace("curl http://127.0.0.1:8090", ""));
        assertThat(answer.status()).as(curl).isEqualTo(200);
        assertThat(answer.body()).contains("order_id");
      }
    }
  }

  /** Returns what its query printed. */
  private List<String> runFirstExample() {
    readme.commands("bin/tarn table").forEach(command -> shell.run(command).succeeded());
    return shell.run(readme.commands("bin/tarn sql").get(0)).lines();
  }
}
