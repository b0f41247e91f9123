package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "catalog",
        "schema update",
        "table",
        "table create",
        "table alter",
        "metalake",
        "view alter",
        "volume write",
        "function create",
        "registered_model list",
        "model_version finalize",
        "tag add",
        "metastore",
        "serve"
      })
  void everyLevelHasHelp(String command) {
    assertThat(new Shell(folder).ok(command + " --help"))
        .startsWith(("Usage: tarn " + command).strip());
  }

  @Test
  void theVersionIsTheProjects() {
    Shell shell = new Shell(folder);
    assertThat(shell.ok("--version")).matches("\\d+\\.\\d+\\.\\d+\\S*\n").isEqualTo(shell.ok("-v"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                                                     | catalog, schema, table, partition, view
          table                                                  | Give a command
          table show                                             | 'show' is not a command
          table get                                              | A name is missing
          table get a.b                                          | catalog.schema.table
          table get a..b                                         | an empty part
          table get a.b.c --full_name a.b.d                      | given twice
          table get a.b.c --colour                               | --colour
          table get a.b.c --output xml                           | jsonPretty
          table get a.b.c --server http://127.0.0.1:1 --data d   | not both
          table get a.b.c --data ''                              | must not be empty
          table read a.b.c --max_results -1                      | --max_results
          table create a.b.c                                     | Give --columns
          table create a.b.c --columns id INT                    | Put quotes around
          table create a.b.c --columns 'id INT, lonely, x INT'   | position 15
          table create a.b.c --from x --format CSV               | cannot be written to a CSV table
          table create a.b.c --from x --table_type EXTERNAL      | needs a --storage_location
          catalog create a.b                                     | `a.b`
          catalog create a --properties team=data                | JSON object
          catalog update a                                       | Nothing to change
          tabel list                                             | Did you mean 'table'?
          table raed a.b.c                                       | Did you mean 'read'?
          table create a.b.c --colums x                          | Did you mean '--columns'?
          table create a.b.c --from x --partition_by day(        | position 5
          table alter a.b.c                                      | Nothing to change
          table alter a.b.c --add_column note                    | Expected a type
          table alter a.b.c --add_column --comment x             | --add_column needs a value
          table alter a.b.c --rename_column a                    | Expected '='
          table alter a.b.c --move_column a                      | FIRST, LAST, BEFORE or AFTER
          table alter a.b.c --set_property a                     | KEY=VALUE
          table rename a.b.c                                     | --new_name
          table rename a.b.c b.d                                 | catalog.schema.name
          view create a.b.c --columns 'a INT'                    | --sql
          view create a.b.c --columns 'a INT' --sql x --sql y    | its own --dialect
          view alter a.b.c                                       | Nothing to change
          metalake delete                                        | A name is missing
          metalake delete a --metalake b                         | given twice
          volume create a.b.c --volume_type external             | needs a --storage_location
          function create a.b.c --data_type 'INT x'              | position 5
          function call a.b.c                                    | 'call' is not a command
          registered_model create --catalog a --name c           | both --catalog and --schema
          model_version get a.b.c                                | --version
          tag add pii                                            | Name the object
          tag add pii --catalog a --schema a.b                   | Name one object
          tag add pii --catalog a --column b                     | needs a --table
          serve --port many                                      | --port
          """)
  void wrongUsageIsExplainedBeforeAnythingIsTouched(String command, String explanation) {
    new Shell(folder).run(command).misused(explanation, "--help");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aStackTraceNeedsVerbose() {
    Shell shell = new Shell(folder);
    shell.run("catalog get missing").failed("missing");
    assertThat(shell.run("catalog get missing --verbose").err()).contains("\tat dev.tarn.");
  }

  @Test
  void aMistypedNameGetsASuggestionAtItsLevel() {
    Shell shell = new Shell(folder);
    shell.ok("table create main.default.orders --columns 'id INT'");

    shell.run("table read main.default.oders").failed("Did you mean 'main.default.orders'?");
    shell.run("table get main.Default.orders").failed("Did you mean 'main.default'?");
    shell.run("table list mian.default").failed("Did you mean 'main'?");
    shell.run("catalog list --metalake defualt").failed("Did you mean 'default'?");
    assertThat(shell.run("table get main.default.people").err()).doesNotContain("Did you mean");
  }

  @Test
  void bashCompletesCommandsFlagsAndTheirValues() throws Exception {
    Files.writeString(folder.resolve("completion"), new Shell(folder).ok("completion"));

    assertThat(completions("tarn table hi")).containsExactly("history");
    assertThat(completions("tarn table alter --retype")).containsExactly("--retype_column");
    assertThat(completions("tarn table create --format IC")).containsExactly("ICEBERG");
  }

  private List<String> completions(String line) throws Exception {
    String script =
        "source completion; COMP_LINE=$0; COMP_WORDS=($0); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
            + " _complete_tarn; printf '%s\\n' \"${COMPREPLY[@]}\"";
    Process bash =
        new ProcessBuilder("bash", "-c", script, line).directory(folder.toFile()).start();
    String out = new String(bash.getInputStream().readAllBytes(), UTF_8);
    assertThat(bash.waitFor()).isZero();
    return out.lines().toList();
  }
}
