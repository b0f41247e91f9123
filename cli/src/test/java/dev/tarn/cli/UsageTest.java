package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "catalog", "schema update", "table", "table create", "serve"})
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
          ""                                                     | catalog, schema, table, serve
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
}
