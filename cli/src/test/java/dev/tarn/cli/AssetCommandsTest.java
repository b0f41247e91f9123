package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.cli.console.Channel;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AssetCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  @Test
  void aFunctionIsKeptInUnitysShape() throws IOException {
    JsonNode function =
        shell.json(
            "function create --full_name main.default.add --input_params 'a INT, b DECIMAL(10,2)'"
                + " --data_type decimal(12,2) --def 'return a + b'");

    assertThat(function.get("input_params").findValuesAsText("type_text"))
        .containsExactly("int", "decimal(10,2)");
    assertThat(function.get("full_data_type").asText()).isEqualTo("decimal(12,2)");
    assertThat(function.get("routine_body").asText()).isEqualTo("EXTERNAL");
    assertThat(shell.ok("function get main.default.add")).contains("in python", "return a + b");
    shell.ok("function create main.default.one --data_type INT --language sql --def 1");
    assertThat(shell.ok("function list --catalog main --schema default"))
        .contains("(a INT, b DECIMAL(10,2)) -> DECIMAL(12,2)", "() -> INT");

    shell.ok("function delete --full_name main.default.add");
    assertThat(shell.json("function list main.default")).hasSize(1);
  }

  @Test
  void aModelsVersionsCountFromOneAndKeepItFromBeingDeleted() throws IOException {
    String parts = " --catalog main --schema default --name m";
    shell.ok("registered_model create" + parts);
    JsonNode first = shell.json("model_version create --source file:///src --run_id r1" + parts);
    shell.ok("model_version create main.default.m --source file:///src2");

    assertThat(first.get("version").asInt()).isEqualTo(1);
    assertThat(first.get("run_id").asText()).isEqualTo("r1");
    shell.ok("model_version finalize --full_name main.default.m --version 1");
    shell.ok("model_version update --full_name main.default.m --version 1 --comment Best");
    assertThat(shell.ok("model_version get main.default.m --version 1")).contains("Best");
    assertThat(
            shell.json("model_version list --full_name main.default.m").findValuesAsText("status"))
        .containsExactly("READY", "PENDING_REGISTRATION");
    shell.ok("model_version delete main.default.m --version 2");
    shell.run("model_version get main.default.m --version 2").failed("2");

    shell.ok("registered_model update --full_name main.default.m --new_name n");
    shell.run("registered_model delete --full_name main.default.n").failed("--force");
    shell.ok("registered_model delete --full_name main.default.n --force true");
    shell.run("registered_model get main.default.n").failed("main.default.n");
  }

  @Test
  void withoutASchemaAllModelsAreListedInPages() throws IOException {
    shell.ok("schema create main.default.inner");
    shell.ok("registered_model create main.default.a");
    shell.ok("registered_model create main.default.inner.b");

    assertThat(shell.json("registered_model list").findValuesAsText("name"))
        .containsExactly("a", "b");
    assertThat(shell.run("registered_model list --max_results 1").err())
        .contains("--page_token 'main.default.a'");
    assertThat(
            shell
                .json("registered_model list --page_token main.default.a")
                .findValuesAsText("name"))
        .containsExactly("b");
    assertThat(shell.json("registered_model list --catalog main --schema default")).hasSize(1);
  }

  @Test
  void theMetastoreIsTheMetalake() throws IOException {
    assertThat(shell.json("metastore get").get("metastore_id"))
        .isEqualTo(shell.json("metalake get default").get("id"));
  }

  @Test
  void tagsGoOnObjectsAndAreInherited() throws IOException {
    shell.ok("table create main.default.t --columns 'email STRING'");
    shell.ok("volume create main.default.v");
    shell.ok("tag create pii --comment Personal");
    shell.ok("tag create gold");
    shell.ok("tag add gold --schema main.default");
    shell.ok("tag add pii --volume main.default.v");

    assertThat(shell.ok("tag add pii --table main.default.t --column email --output csv").lines())
        .containsExactly("name,inherited,comment", "gold,true,", "pii,false,Personal");
    shell.ok("tag update pii --new_name private");
    assertThat(shell.ok("tag objects private --output csv").lines())
        .containsExactlyInAnyOrder(
            "kind,name", "column,main.default.t.email", "volume,main.default.v");
    shell.run("tag remove golt --schema main.default").failed("Did you mean 'gold'?");
    shell.ok("tag remove gold --schema main.default");
    assertThat(shell.json("tag list --table main.default.t")).isEmpty();
    shell.run("tag get glod").failed("Did you mean 'gold'?");

    shell.onTerminal(Channel.IN, Channel.ERR);
    shell.pipe("n\n", "tag delete private").failed("Nothing was deleted");
    shell.ok("tag delete gold");
    assertThat(shell.json("tag list").findValuesAsText("name")).containsExactly("private");
  }
}
