package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.Tarn;
import dev.tarn.cli.console.Channel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  @Test
  void aCatalogIsCreatedChangedAndDeleted() throws IOException {
    JsonNode created =
        shell.json(
            "catalog create --name shop --comment @home --properties '{\"a\": \"b\", \"n\": 1.50}'"
                + " --storage-root=root");
    assertThat(created.get("comment").asText()).isEqualTo("@home");
    assertThat(created.get("properties")).hasToString("{\"a\":\"b\",\"n\":\"1.50\"}");
    assertThat(created.get("storage_root").asText()).endsWith(folder.resolve("root").toString());

    shell.ok("catalog update shop --new-name store --comment '' --properties '{\"c\": \"d\"}'");
    assertThat(shell.ok("catalog get store --output jsonPretty"))
        .contains("\"name\" : \"store\"", "\"comment\" : null", "\"c\" : \"d\"")
        .doesNotContain("\"a\"");
    assertThat(shell.ok("catalog get store")).contains("Properties      c = d");
    assertThat(shell.ok("catalog list")).containsSubsequence("Name", "main", "store");

    assertThat(shell.ok("catalog delete store")).isEqualTo("Deleted catalog store.\n");
    shell.run("catalog get store").failed("store");
  }

  @Test
  void forceWorksWithOrWithoutAValue() {
    shell.ok("catalog create shop");
    shell.ok("schema create --catalog shop --name sales");
    shell.ok("schema create shop.sales.north");

    shell.run("schema delete shop.sales").failed("sales");
    shell.run("catalog delete shop --force false").failed("shop");
    shell.ok("schema delete --force true --full_name shop.sales");
    shell.ok("schema create shop.stock");
    assertThat(shell.ok("catalog delete --force shop --output json")).isEqualTo("{}\n");
  }

  @Test
  void schemasNestAndAreRenamed() throws IOException {
    shell.ok("schema create --catalog main sales.north");
    shell.ok("schema update main.sales.north --new_name south");

    assertThat(shell.json("schema list --catalog main").findValuesAsText("name"))
        .containsExactly("default", "sales");
    assertThat(shell.ok("schema list main.sales --output csv")).contains("\nmain.sales.south,");
    assertThat(shell.ok("schema list main.sales.south --output json")).isEqualTo("[]\n");
  }

  @Test
  void aListIsWholeUnlessLimited() throws IOException {
    try (Tarn tarn = Tarn.open(folder.resolve("data"))) {
      for (int i = 100; i < 220; i++) {
        tarn.schemas().create(Name.of("default", "main", "s" + i), SchemaDefinition.empty());
      }
    }
    assertThat(shell.json("schema list main")).hasSize(121);

    assertThat(shell.run("schema list main --max_results 2").err()).contains("--page_token 's100'");
    assertThat(
            shell
                .json("schema list main --max-results 2 --page-token s100")
                .findValuesAsText("name"))
        .containsExactly("s101", "s102");
  }

  @Test
  void anotherMetalakeIsApartFromTheDefault() throws IOException {
    shell.ok("metalake create other");
    shell.ok("--metalake other catalog create shop");

    assertThat(shell.json("catalog list --metalake other").findValuesAsText("name"))
        .containsExactly("shop");
    shell.run("catalog get shop").failed("shop");
  }

  @Test
  void theDataFolderIsUnderHomeUnlessNamed() {
    shell.export("TARN_DATA", "").ok("catalog create shop");

    shell.ok("catalog get shop --data home/.local/share/tarn");
    shell.run("catalog get shop --data elsewhere").failed("shop");
  }

  @Test
  void aMetalakeIsCreatedChangedDisabledAndDeleted() throws IOException {
    shell.ok("metalake create lake --comment Test --properties '{\"a\": \"b\"}'");
    shell.ok("metalake update lake --new_name pond");
    shell.ok("catalog create shop --metalake pond");
    assertThat(shell.ok("metalake get --metalake pond")).contains("Test", "a = b", "enabled");

    assertThat(shell.ok("metalake disable pond")).isEqualTo("Disabled metalake pond.\n");
    assertThat(shell.json("metalake list").findValuesAsText("in_use"))
        .containsExactly("true", "false");
    shell.run("catalog list --metalake pond").failed("pond");
    shell.ok("metalake enable pond");

    shell.run("metalake delete pond").failed("pond");
    shell.ok("metalake delete pond --force");
    assertThat(shell.json("metalake list").findValuesAsText("name")).containsExactly("default");
  }

  @Test
  void aDisabledCatalogIsListedButNotReached() throws IOException {
    shell.ok("catalog disable main");
    assertThat(shell.ok("catalog list")).contains("disabled");
    assertThat(shell.json("catalog get main").get("in_use").asBoolean(true)).isFalse();
    shell.run("schema list main").failed("main");

    shell.ok("catalog enable main");
    assertThat(shell.ok("schema list main")).contains("main.default");
  }

  @Test
  void aTerminalIsAskedBeforeAForcedDelete() {
    shell.ok("schema create main.a.b");
    shell.ok("schema create main.c");
    shell.onTerminal(Channel.values());

    for (String answer : List.of("", "\n", "no\n")) {
      shell
          .pipe(answer, "schema delete main.a --force")
          .failed("Delete schema main.a and everything in it? [y/N]", "Nothing was deleted");
    }
    shell.ok("schema get main.a.b");
    shell.pipe("y\n", "schema delete main.a --force").succeeded();
    assertThat(shell.run("schema delete main.c").succeeded().err()).doesNotContain("[y/N]");
    assertThat(shell.run("catalog delete main --force --yes").succeeded().err())
        .doesNotContain("[y/N]");
  }

  @Test
  void aTerminalIsAskedBeforeAnyDropAtASource() {
    shell.ok(
        "catalog create lake --provider lakehouse-iceberg --properties '{\"catalog-backend\": \"jdbc\", \"uri\": \"jdbc:sqlite:%s\", \"warehouse\": \"%s\"}'"
            .formatted(folder.resolve("lake.db"), folder.resolve("lake")));
    shell.ok("schema create lake.s");
    shell.ok("table create lake.s.t --columns 'id INT'");
    shell.ok("table create lake.s.scripted --columns 'id INT'");
    shell.ok("table delete lake.s.scripted");
    shell.onTerminal(Channel.values());

    for (String object : List.of("table lake.s.t", "view lake.s.v", "schema lake.s")) {
      shell
          .pipe("n\n", object.replace(" ", " delete "))
          .failed("Delete " + object + " at its source? This cannot be undone. [y/N]");
    }
    shell.pipe("y\n", "table delete lake.s.t").succeeded();
    assertThat(shell.run("schema delete lake.s --yes").succeeded().err()).doesNotContain("[y/N]");
  }
}
