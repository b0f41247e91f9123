package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PaimonTablesTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  private List<String> csv(String flags) {
    return shell.ok("table read main.default.t --output csv " + flags).lines().toList();
  }

  @Test
  void aWriteReplacesTheRowsOfItsKeys() throws IOException {
    shell
        .pipe(
            "id,name\n1,tent\n2,map\n",
            "table create main.default.t --format PAIMON --primary_key id --from -")
        .succeeded();
    shell
        .pipe("id,name\n2,atlas\n3,cord\n3,rope\n", "table write main.default.t --from -")
        .succeeded();

    assertThat(csv("")).containsExactlyInAnyOrder("id,name", "1,tent", "2,atlas", "3,rope");
    JsonNode history = shell.json("table history main.default.t");
    assertThat(csv("--columns name --version " + history.get(history.size() - 1).get("version")))
        .containsExactlyInAnyOrder("name", "tent", "map");
    assertThat(shell.json("table get main.default.t").get("primary_key")).hasToString("[\"id\"]");
  }

  @Test
  void aRowWithoutItsKeyCommitsNothing() {
    shell.ok(
        "table create main.default.t --format PAIMON --primary_key id --columns 'id INT, name STRING'");
    shell
        .pipe("id,name\n1,tent\n,map\n", "table write main.default.t --from -")
        .failed("Line 3", "NOT NULL");
    assertThat(csv("")).containsExactly("id,name");
  }

  @Test
  void anOverwriteReplacesEveryPartition() {
    shell
        .pipe(
            "id,shop\n1,a\n2,b\n",
            "table create main.default.t --format PAIMON --partition_by shop --from -")
        .succeeded();
    shell.ok("table alter main.default.t --rename_column id=number");
    assertThat(csv("")).containsExactlyInAnyOrder("number,shop", "1,a", "2,b");

    shell
        .pipe("number,shop\n3,a\n", "table write main.default.t --mode overwrite --from -")
        .succeeded();
    assertThat(csv("")).containsExactly("number,shop", "3,a");
  }
}
