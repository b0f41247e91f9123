package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.cli.Shell.Outcome;
import dev.tarn.cli.console.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  @Test
  void theSamplesLoadAndReadBackVersionByVersion() throws IOException {
    for (String sample : List.of("orders.csv", "more.csv")) {
      Files.copy(Path.of("../samples", sample), folder.resolve(sample));
    }
    Outcome created = shell.run("table create --full_name main.default.orders --from orders.csv");
    assertThat(created.succeeded().err()).contains("price DECIMAL(18,2), postcode STRING");
    assertThat(created.out()).contains("MANAGED", "ordered_on  DATE");
    assertThat(shell.ok("table write --full-name main.default.orders --from more.csv"))
        .isEqualTo("Wrote 3 rows to main.default.orders, which is at version 2.\n");

    assertThat(shell.rows("main.default.orders")).hasSize(8);
    assertThat(shell.ok("table read main.default.orders --version 1 --output csv"))
        .isEqualTo(Files.readString(folder.resolve("orders.csv")));
    shell.run("table read main.default.orders --version 9").failed("9");
  }

  @Test
  void aTableIsDescribedListedAndDeleted() throws IOException {
    JsonNode table =
        shell.json(
            "table create main.default.t --columns 'id INT NOT NULL, amt DECIMAL(10,2), day DATE'"
                + " --partition_by day --comment Sales --storage_location t");
    assertThat(table.get("table_type").asText()).isEqualTo("EXTERNAL");
    assertThat(table.findValuesAsText("type_text")).containsExactly("int", "decimal(10,2)", "date");
    assertThat(shell.ok("table get main.default.t")).contains("Partitioned by  day", "Sales");
    assertThat(shell.ok("table list --catalog main --schema default")).contains("main.default.t");

    shell.ok("table delete main.default.t");
    assertThat(shell.json("table list main.default")).isEmpty();
    assertThat(folder.resolve("t/_delta_log")).isNotEmptyDirectory();
  }

  @Test
  void everyFormatRegistersButOnlyDeltaHasRows() throws IOException {
    for (String format : List.of("PARQUET", "ORC", "JSON", "CSV", "AVRO", "TEXT")) {
      JsonNode table =
          shell.json(
              "table create main.default.%1$s --columns 'a STRING' --format %1$s --storage_location %1$s"
                  .formatted(format));
      assertThat(table.get("data_source_format").asText()).isEqualTo(format);
      assertThat(folder.resolve(format).resolve("_delta_log")).doesNotExist();
    }
    shell.run("table read main.default.ORC").failed("ORC");
  }

  @Test
  void aFolderOfTwoFormatsIsDeltaWithARemark(@TempDir Path other) throws IOException {
    shell.ok("table create main.default.a --columns 'id INT' --storage_location " + other);
    shell.ok("table delete main.default.a");
    Files.createFile(Files.createDirectory(other.resolve("metadata")).resolve("v1.metadata.json"));

    assertThat(shell.run("table create main.default.b --storage_location " + other).err())
        .contains("DELTA and ICEBERG", "registered as DELTA");
    shell.run("table convert main.default.b --format ICEBERG").failed("only Parquet files");
    shell
        .run("table create main.default.c --storage_location nothing")
        .failed("There is no Delta, Iceberg");
  }

  @Test
  void anExistingTableGivesItsColumnsToTheInput() {
    shell.ok("table create main.default.a --columns 'code STRING' --storage_location t");
    shell.ok("table delete main.default.a");

    String adopt = "table create main.default.b --storage_location t";
    shell.run(adopt + " --columns 'code INT'").failed("code");
    shell.pipe("other\n1\n", adopt + " --from -").failed("'other'");
    shell.pipe("code\n1\n", adopt + " --from -").succeeded();
    assertThat(shell.rows("main.default.b")).containsExactly("{\"code\":\"1\"}");
  }

  @Test
  void aRefusedCreateLeavesNothingBehind() throws IOException {
    String create = "table create main.default.t --storage_location t --from -";
    shell.pipe("id\n1\nx\n", create + " --columns 'id INT'").failed("Line 3", "'id'");
    shell.pipe("a,b\n1,2\n3\n", create).failed("Line 3");
    shell.pipe("a,b\n1,2\n", create + " --partition_by c").failed("c");

    assertThat(shell.json("table list main.default")).isEmpty();
    assertThat(folder.resolve("t")).doesNotExist();
  }

  @Test
  void aBadValueLateInTheInputCommitsNothing() {
    shell.ok("table create main.default.t --columns 'id INT'");
    shell
        .pipe(numbers(20_000) + "1.5\n", "table write main.default.t --from -")
        .failed("Line 20002 of standard input, column 'id': '1.5'");
    assertThat(shell.rows("main.default.t")).isEmpty();
  }

  @Test
  void sampleRowsFitEveryTypeAndAreCalledSamples() {
    shell.ok(
        "table create main.default.t --columns 'id INT, a BOOLEAN, b BYTE, c SHORT, d LONG,"
            + " e FLOAT, f DOUBLE, g DATE, h TIMESTAMP, i TIMESTAMP_NTZ, j STRING, k BINARY,"
            + " l DECIMAL(2,2), m CHAR(1), n ARRAY<VARCHAR(3)>, o MAP<INT, STRUCT<x DATE>>'");

    assertThat(shell.run("table write main.default.t --sample").succeeded().err())
        .contains("sample rows");
    assertThat(shell.rows("main.default.t"))
        .hasSize(15)
        .contains(
            """
            {"id":1,"a":true,"b":1,"c":1,"d":1,"e":1.5,"f":1.25,"g":"2030-01-01",\
            "h":"2030-01-01T01:00:00Z","i":"2030-01-01T01:00:00","j":"sample 1",\
            "k":"c2FtcGxlIDE=","l":0.25,"m":"1","n":["e 1"],"o":{"1":{"x":"2030-01-01"}}}""");
  }

  @Test
  void jsonStaysValidAndExact() {
    shell
        .pipe(
            "a,b\nNaN,0.00000001\n-Infinity,\n",
            "table create main.default.t --columns 'a DOUBLE, b DECIMAL(20,10)' --from -")
        .succeeded();

    assertThat(shell.ok("table read main.default.t --output json"))
        .isEqualTo("[{\"a\":\"NaN\",\"b\":0.0000000100},{\"a\":\"-Infinity\",\"b\":null}]\n");
    assertThat(shell.ok("table read main.default.t --output jsonPretty --max_results 0"))
        .isEqualTo("[ ]\n");
  }

  @Test
  void theReadableTableIsAlignedAndHarmless() {
    shell
        .pipe("text,n\n東京,1\n\"\033[2J\n\",22\n,333\n", "table create main.default.t --from -")
        .succeeded();

    assertThat(shell.ok("table read main.default.t").lines())
        .containsExactly(
            "text           n",
            "-----------  ---",
            "東京           1",
            "\\u001b[2J\\n   22",
            "NULL         333");
  }

  @Test
  void theReadableTableSaysWhenThereAreMoreRows() {
    shell.pipe(numbers(1500), "table create main.default.t --from -").succeeded();

    Outcome first = shell.run("table read main.default.t");
    assertThat(first.out().lines()).hasSize(102);
    assertThat(first.err()).contains("more rows");
    Outcome all = shell.run("table read main.default.t --max_results 1500");
    assertThat(all.out().lines()).hasSize(1502);
    assertThat(all.err()).isEmpty();
    assertThat(shell.rows("main.default.t")).hasSize(1500);
  }

  private static String numbers(int count) {
    return IntStream.range(0, count)
        .mapToObj(number -> number + "\n")
        .collect(Collectors.joining("", "id\n", ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "jsonl", "jsonPretty"})
  void noFormatLetsACellSteerATerminal(String format) {
    String cell = "\033[2J\u009b1m\u202e";
    shell.pipe("text\n" + cell + "\n", "table create main.default.t --from -").succeeded();
    assertThat(shell.ok("table read main.default.t --output csv")).contains(cell);

    assertThat(shell.onTerminal(Channel.OUT).ok("table read main.default.t --output " + format))
        .containsIgnoringCase("\\u001b[2J\\u009b1m\\u202e");
  }
}
