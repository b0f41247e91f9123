package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionCommandsTest {
  private static final String READ = "table read main.default.t --output csv ";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"delta", "iceberg", "paimon"})
  void aBadLoadIsFoundAndUndone(String format) throws IOException {
    Shell shell = new Shell(folder);
    shell.pipe("id\n1\n2\n", "table create main.default.t --from - --format " + format).succeeded();
    shell.pipe("id\n9\n", "table write main.default.t --from - --mode overwrite").succeeded();
    JsonNode good = shell.json("table history main.default.t").get(1);
    String asOf = "--as_of " + good.get("timestamp").asText();

    assertThat(shell.ok(READ + asOf).lines()).containsExactly("id", "1", "2");
    assertThat(shell.ok("table restore main.default.t " + asOf))
        .contains("to the rows of version " + good.get("version"));

    assertThat(shell.ok(READ + "--as_of '0 seconds ago'").lines()).containsExactly("id", "1", "2");
    assertThat(shell.ok("table history main.default.t --output csv").lines().toList())
        .satisfies(
            lines -> {
              assertThat(lines.get(1)).contains(",RESTORE,2,1,true,");
              assertThat(lines.get(2)).contains(",OVERWRITE,1,2,false,");
              assertThat(lines.get(3)).contains(",CREATE,2,0,false,");
            });
    assertThat(shell.json("history main.default.t").findValuesAsText("action"))
        .map(String::toUpperCase)
        .containsExactly("COMMIT", "COMMIT", "CREATE");
  }

  @Test
  void aVersionThatCannotBeMeantIsRefused() {
    Shell shell = new Shell(folder);
    shell.pipe("id\n1\n", "table create main.default.t --from - --format iceberg").succeeded();

    assertThat(shell.run("table restore main.default.t").err()).contains("--version or --as_of");
    assertThat(shell.run(READ + "--version 1 --as_of 2h").err()).contains("not both");
    assertThat(shell.run(READ + "--as_of 03/04/2030").err()).contains("is not a time");
    assertThat(shell.run(READ + "--as_of '2 days ago'").err()).contains("the oldest that it keeps");
    assertThat(shell.run(READ + "--as_of '2200-01-01 10:00'").err()).contains("in the future");
    assertThat(shell.run(READ + "--version v1").err())
        .contains("no tag or branch 'v1'; it has main");
  }
}
