package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void createView() {
    shell = new Shell(folder);
    shell.ok(
        "view create main.default.v --columns 'id LONG, tags ARRAY<STRING>' --comment Recent"
            + " --dialect spark --sql 'SELECT 1' --dialect trino --sql 'SELECT 2'"
            + " --default_catalog shop --default_schema sales.north --properties '{\"a\": \"b\"}'");
  }

  @Test
  void aViewIsDescribedListedAndDeleted() throws IOException {
    assertThat(shell.ok("view get main.default.v"))
        .containsSubsequence(
            "shop",
            "sales.north",
            "Recent",
            "a = b",
            "ARRAY<STRING>",
            "-- spark\nSELECT 1",
            "-- trino\nSELECT 2");
    assertThat(shell.ok("view list main.default")).contains("main.default.v", "spark, trino");
    shell.run("table create main.default.v --columns 'id INT'").failed("already exists");

    shell.ok("view delete main.default.v");
    assertThat(shell.json("view list main.default")).isEmpty();
  }

  @Test
  void whatAnAlterDoesNotNameStays() throws IOException {
    assertThat(
            shell
                .run("view alter main.default.v --dialect TRINO --sql 'SELECT 3'")
                .succeeded()
                .err())
        .isEqualTo("The SQL for spark is as it was.\n");

    JsonNode view = shell.json("view get main.default.v");
    assertThat(view.findValuesAsText("sql")).containsExactly("SELECT 1", "SELECT 3");
    assertThat(view.get("version").asInt()).isEqualTo(2);
    assertThat(view.get("comment").asText()).isEqualTo("Recent");
    assertThat(view.get("default_catalog").asText()).isEqualTo("shop");
    assertThat(view.get("columns")).hasSize(2);
  }

  @Test
  void aReplacementARenameAndPropertiesGoTogether() throws IOException {
    shell.ok("schema create main.other");
    JsonNode view =
        shell.json(
            "view alter main.default.v --replace --columns 'n INT' --dialect flink --sql 'SELECT 4'"
                + " --new_name main.other.w --remove_property a --set_property c=d=e --comment ''");

    assertThat(view.findValuesAsText("dialect")).containsExactly("flink");
    assertThat(view.get("default_catalog").isNull()).isTrue();
    assertThat(view.get("comment").isNull()).isTrue();
    assertThat(view.get("properties")).hasToString("{\"c\":\"d=e\"}");
    assertThat(shell.ok("view get main.other.w")).contains("SELECT 4");
  }

  @Test
  void sqlWithoutADialectIsTakenOnlyIfThereIsOneToMean() throws IOException {
    shell.run("view alter main.default.v --sql 'SELECT 3'").misused("spark, trino", "--dialect");
    shell.run("view alter main.default.v --drop_dialect hive").failed("no SQL for 'hive'");

    shell.ok("view alter main.default.v --drop_dialect spark");
    assertThat(shell.json("view alter main.default.v --sql 'SELECT 3'").get("representations"))
        .hasToString("[{\"dialect\":\"trino\",\"sql\":\"SELECT 3\"}]");
    shell.run("view alter main.default.v --drop_dialect trino").failed("at least one dialect");
  }

  @Test
  void aViewThatIsTakenForATableIsCalledAView() {
    shell.ok("view create main.default.one --columns 'id INT' --sql 'SELECT 1'");
    shell.run("table read main.default.one").failed("main.default.one is a view, not a table.");
  }

  @Test
  void twoChangesOfDifferentDialectsBothStay() {
    Name name = Name.parse("default.main.default.v");
    try (Tarn tarn = Tarn.open(folder.resolve("data"))) {
      ViewInfo seen = tarn.views().load(name);
      for (String dialect : List.of("spark", "trino")) {
        tarn.views()
            .alter(
                name,
                ViewChange.towards(
                    seen, seen.query().with(new Representation(dialect, "SELECT 3"))));
      }
    }

    assertThat(shell.ok("view get main.default.v"))
        .contains("-- spark\nSELECT 3", "-- trino\nSELECT 3");
  }
}
