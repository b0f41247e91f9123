package dev.tarn.acceptance.pyiceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.SharedServer;
import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** PyIceberg and delta-rs read converted tables, and PyIceberg has the server plan its scans. */
class ConvertedTablesIT {
  private static final Path SCRIPT =
      Shell.CHECKOUT.resolve("acceptance/pyiceberg/src/test/python/converted.py");

  @RegisterExtension static final SharedServer server = new SharedServer();

  @Test
  void asIceberg() {
    assertThat(converted("iceberg").run("python3 \"$SCRIPT\" iceberg iceberg").lines())
        .containsExactly("same", "same");
  }

  @Test
  void asDelta() {
    assertThat(converted("delta").run("\"${DELTA_RS_PYTHON:?}\" \"$SCRIPT\" delta delta").lines())
        .containsExactly("same", "same");
  }

  @Test
  void theServerPlansScans() {
    assertThat(shell().run("python3 \"$SCRIPT\" planned").lines())
        .containsExactly("True", "same", "same", "same", "same", "same", "1");
  }

  private static Shell converted(String format) {
    Shell shell = shell();
    shell
        .run(
            "python3 \"$SCRIPT\" write %1$s && tarn table create main.default.%1$s --storage_location %1$s && tarn table convert main.default.%1$s --format %1$s"
                .formatted(format))
        .succeeded();
    return shell;
  }

  private static Shell shell() {
    Shell shell = server.shell().export("SCRIPT", SCRIPT.toString());
    shell.run("tarn connect pyiceberg --catalog main > ~/.pyiceberg.yaml").succeeded();
    return shell;
  }
}
