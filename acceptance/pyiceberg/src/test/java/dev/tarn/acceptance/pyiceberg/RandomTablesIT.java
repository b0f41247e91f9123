package dev.tarn.acceptance.pyiceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.RandomTables;
import dev.tarn.acceptance.SharedServer;
import dev.tarn.acceptance.Shell;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Python's readers find in {@link RandomTables} what those must hold, whole and filtered, but for
 * the bugs that {@code reader_bugs.py} names. Both Pythons need Polars.
 */
class RandomTablesIT {
  @RegisterExtension static final SharedServer server = new SharedServer(RandomTables::serve);

  @Test
  void deltaRsAndPolarsReadDelta() {
    assertThat(read("\"${DELTA_RS_PYTHON:?}\" \"$SCRIPTS/read_delta.py\" \"$TABLES\""))
        .containsOnlyKeys("delta-rs delta", "delta-rs-pyarrow delta", "polars-delta delta");
  }

  @Test
  void pyIcebergAndPolarsReadIcebergAndMirrors() {
    server.shell().run("tarn connect pyiceberg > ~/.pyiceberg.yaml").succeeded();

    assertThat(read("python3 \"$SCRIPTS/read_iceberg.py\" \"$TABLES\" delta iceberg paimon"))
        .hasSize(2 * 3);
  }

  /** How many tables each reader has read of each format. */
  private static Map<String, Long> read(String command) {
    List<String> lines =
        server
            .shell()
            .export("SCRIPTS", Shell.CHECKOUT + "/acceptance/pyiceberg/src/test/python")
            .export("TABLES", RandomTables.FOLDER.toString())
            .export("PYTHONDONTWRITEBYTECODE", "1")
            .run(command)
            .succeeded()
            .lines();
    assertThat(lines).filteredOn(line -> !line.matches("(read|known) .*")).isEmpty();
    return lines.stream()
        .filter(line -> line.startsWith("read "))
        .collect(
            Collectors.groupingBy(
                line -> line.replaceAll("^read |_\\d+$", ""), Collectors.counting()));
  }
}
