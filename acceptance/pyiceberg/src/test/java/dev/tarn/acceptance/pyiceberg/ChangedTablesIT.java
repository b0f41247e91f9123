package dev.tarn.acceptance.pyiceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.ChangedTable;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * PyIceberg reads the tables whose rows Tarn has changed: Iceberg's own, and the others' mirrors.
 */
class ChangedTablesIT {
  private static final Path CLIENT =
      Shell.CHECKOUT.resolve("acceptance/pyiceberg/src/test/python/client.py");

  @RegisterExtension static final SharedServer server = new SharedServer();

  @ParameterizedTest
  @ValueSource(strings = {"iceberg", "delta", "paimon"})
  void afterEveryKindOfChange(String format) {
    Shell shell = server.shell().export("CLIENT", CLIENT.toString()).export("STORE", server.url());
    ChangedTable.create(shell, format, "--format " + format);
    shell.run("tarn connect pyiceberg --catalog main > ~/.pyiceberg.yaml").succeeded();

    String rows = shell.run("python3 \"$CLIENT\" main read default." + format).lines().get(0);

    assertThat(rows.replaceAll("'\\w+': |[\\[\\]' ]", "").replace("None", "null"))
        .isEqualTo("{" + String.join("},{", ChangedTable.ROWS) + "}");
  }
}
