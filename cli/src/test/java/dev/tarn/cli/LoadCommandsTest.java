package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.cli.Shell.Outcome;
import dev.tarn.cli.console.Channel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoadCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  private void save(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.write(file, name.endsWith(".gz") ? gzip(text.getBytes(UTF_8)) : text.getBytes(UTF_8));
  }

  private static byte[] gzip(byte[] bytes) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(bytes);
    }
    return packed.toByteArray();
  }

  private Stream<String> csv(String table) {
    return shell.ok("table read main.default." + table + " --output csv").lines();
  }

  @Test
  void aFolderLoadsInOneCommitWithTheValuesInItsNames() throws IOException {
    save("in (copy 2)/year=2030/a.CSV", "id,name\n1,tent\n");
    save("in (copy 2)/year=2031/b.tsv.gz", "NAME\tid\nmap, large\t2\n");
    save("in (copy 2)/year=__HIVE_DEFAULT_PARTITION__/東.jsonl", "{\"id\":3,\"note\":\"late\"}");
    save("in (copy 2)/year=2031/empty.csv", "");
    save("in (copy 2)/_temporary/c.csv", "id\n4\n");
    save("in (copy 2)/README.md", "About");
    save("in (copy 2)/summary.xlsx", "A report");

    Outcome created = shell.run("table create main.default.t --from 'in (copy 2)'").succeeded();

    assertThat(created.err()).contains("README.md", "id LONG, name STRING, year LONG, note STRING");
    assertThat(csv("t"))
        .containsExactlyInAnyOrder(
            "id,name,year,note", "1,tent,2030,", "2,\"map, large\",2031,", "3,,,late");
    assertThat(shell.json("table history main.default.t")).hasSize(2);
  }

  @Test
  void aTableGoesToAWorkbookAndBack() throws IOException {
    save("in.csv", "zip,day,n\n01067,2030-03-02,3\n");
    shell.ok("table create main.default.t --from in.csv");

    shell.ok("table read main.default.t --to out.xlsx");
    Outcome created =
        shell.run("table create main.default.u --from out.xlsx --sheet 1").succeeded();

    assertThat(created.err()).contains("zip STRING, day DATE, n LONG");
    assertThat(csv("u")).containsExactly("zip,day,n", "01067,2030-03-02,3");
  }

  @Test
  void aBadFileInAFolderIsNamedAndNothingIsCommitted() throws IOException {
    shell.ok("table create main.default.t --columns 'id INT' --storage_location t");
    save("in/a.csv", "id\n1\n");
    save("in/b.csv", "id\nx\n");
    byte[] whole = gzip("id\n1\n".repeat(100).getBytes(UTF_8));
    Files.write(folder.resolve("cut.csv.gz"), Arrays.copyOf(whole, whole.length - 10));

    shell.run("table write main.default.t --from in").failed("Line 2 of in/b.csv");
    shell.run("table write main.default.t --from cut.csv.gz").failed("cut short");
    shell.run("table write main.default.t --from t").failed("--storage_location");
    shell.run("table write main.default.t --from gone.csv").failed("gone.csv");
    assertThat(shell.rows("main.default.t")).isEmpty();
  }

  @Test
  void aFlagForReadingAFileIsRefusedWithoutOne() {
    shell.run("table create main.default.t --columns 'id INT' --trim").misused("--trim says how");
    shell.run("table create main.default.t --columns 'id INT'").succeeded();

    shell
        .run("table write main.default.t --sample --delimiter tab")
        .misused("--delimiter says how");

    assertThat(shell.rows("main.default.t")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tarn", "uc"})
  void whatIsPipedToAWriteIsWritten(String program) {
    shell.as(program).ok("table create main.default.t --columns 'id INT'");
    shell.ok("volume create main.default.v");

    shell.pipe("id\n2\n", "table write main.default.t").succeeded();
    shell.pipe("id\n3\n", "table write main.default.t --sample").misused("standard input");
    shell.pipe("mine", "volume write main.default.v --path a.txt").succeeded();

    shell.run("volume write main.default.v --path a.txt --from - --overwrite").failed("nothing");

    assertThat(csv("t")).containsExactly("id", "2");
    assertThat(shell.ok("volume read main.default.v --path a.txt")).isEqualTo("mine");
  }

  @Test
  void onlyUcMakesUpDataUnasked() {
    shell.ok("table create main.default.t --columns 'id INT'");
    shell.ok("volume create main.default.v");

    shell.run("table write main.default.t").misused("nothing to write", "--sample");
    shell.run("volume write main.default.v").misused("nothing to write", "--sample");
    shell.as("uc").ok("table write main.default.t");

    assertThat(shell.rows("main.default.t")).hasSize(15);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "jsonPretty", "jsonl"})
  void theOutputOfAReadThatFailedIsNotLoaded(String format) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "id\n" + "1\n".repeat(40_000) + "broken\n");
    shell.ok(
        "table create main.default.a --format CSV --columns 'id INT' --storage_location a.csv");
    shell.pipe("id\n7\n", "table create main.default.b --from -").succeeded();
    shell.ok("volume create main.default.v");

    Shell.Outcome read = shell.run("table read main.default.a --output " + format);

    assertThat(read.status()).isEqualTo(1);
    shell.pipe(read.out(), "table write main.default.b --mode overwrite").failed("incomplete");
    shell.pipe(read.out(), "volume write main.default.v --path a").failed("incomplete");
    assertThat(csv("b")).containsExactly("id", "7");
    shell.run("volume read main.default.v --path a").failed("main.default.v");
  }

  @Test
  void anOverwriteReplacesTheRowsUnlessItFails() {
    shell.pipe("id\n1\n", "table create main.default.t --from -").succeeded();
    String overwrite = "table write main.default.t --mode overwrite";

    shell.run(overwrite + " --sample").misused("needs --from");
    shell.pipe("", overwrite + " --from -").failed("nothing in");
    shell.pipe("id\n2\nx\n", overwrite + " --from -").failed("Line 3");
    assertThat(csv("t")).containsExactly("id", "1");

    shell.pipe("id\n2\n", overwrite + " --from -").succeeded();
    assertThat(csv("t")).containsExactly("id", "2");
    assertThat(csv("t --version 1")).containsExactly("id", "1");
  }

  @Test
  void parquetGivesItsTypesAndTakesOthersWithoutLoss() throws IOException {
    shell
        .pipe(
            "id,price\n300,1.50\n",
            "table create main.default.t --columns 'id INT, price DECIMAL(5,2)' --from -")
        .succeeded();
    shell.ok("table read main.default.t --to t.parquet");
    byte[] packed = gzip(Files.readAllBytes(folder.resolve("t.parquet")));

    assertThat(
            shell
                .pipe(packed, Shell.words("table create main.default.same --from -"))
                .succeeded()
                .err())
        .contains("id INT, price DECIMAL(5,2)");
    shell.ok("table create main.default.wide --from t.parquet --columns 'PRICE DOUBLE, ID STRING'");
    assertThat(shell.rows("main.default.wide")).containsExactly("{\"PRICE\":1.5,\"ID\":\"300\"}");
    shell
        .run("table create main.default.narrow --from t.parquet --columns 'id BYTE, price DOUBLE'")
        .failed("Row 1 of t.parquet, column 'id'", "-128 to 127");
  }

  @Test
  void chosenColumnsAreReadInTheOrderGiven() {
    shell
        .pipe("id,unit price,name\n1,2.5,tent\n", "table create main.default.t --from -")
        .succeeded();

    assertThat(csv("t --columns '`unit price`, id'")).containsExactly("unit price,id", "2.5,1");
    shell.run("table read main.default.t --columns nmae").failed("Did you mean 'name'?");
  }

  @Test
  void aCsvFileRunsNoFormulaUnlessItIsExact() throws IOException {
    String csv = "@who,n\n=1+1,-5\n+49 30,1\n-x,2\n\"\t@a\",3\na=b,4\n";
    shell.pipe(csv, "table create main.default.t --from -").succeeded();

    assertThat(shell.run("table read main.default.t --to t.csv").succeeded().err())
        .contains(": 5.", "--exact");
    assertThat(folder.resolve("t.csv"))
        .hasContent("'@who,n\n'=1+1,-5\n'+49 30,1\n'-x,2\n'\t@a,3\na=b,4\n");
    assertThat(shell.ok("table read main.default.t --to t.csv --exact"))
        .isEqualTo("Wrote 5 rows to t.csv.\n");
    assertThat(folder.resolve("t.csv")).hasContent(csv);

    Outcome piped = shell.run("table read main.default.t --output csv");
    assertThat(piped.out()).isEqualTo(csv);
    assertThat(piped.err()).contains("formulas", "--to FILE.csv");
  }

  @Test
  void aFailedExportLeavesTheOldFile() throws IOException {
    save("t/a.csv", "id\n1\nx\n");
    save("out/t.jsonl", "old");
    shell.ok("table create main.default.t --columns 'id INT' --format CSV --storage_location t");

    shell.run("table read main.default.t --to out/t.jsonl").failed("Line 3");
    shell.run("table read main.default.t --to out/t.parquet").failed("Line 3");
    shell.run("table read main.default.t --to t.xls").misused(".parquet");
    shell.run("table read main.default.t --to no/t.csv").failed("no folder");
    assertThat(folder.resolve("out/t.jsonl")).hasContent("old");
    assertThat(folder.resolve("out").toFile().list()).containsExactly("t.jsonl");
  }

  @Test
  void externalCsvTablesAreReadWithAHeaderOrWithout() throws IOException {
    save("my t/city=K%C3%B6ln/part-0.csv", "1,03/04/2030\n");
    save("my t/city=Ulm/part-1.csv.gz", "day;id\n2030-01-02;2\n");
    shell.ok(
        "table create main.default.t --columns 'id INT, day DATE, city STRING' --format CSV"
            + " --storage_location 'my t'");

    shell.run("table read main.default.t").failed("--date_order", "--set_property");
    shell.ok("table alter main.default.t --set_property date_order=dmy");
    assertThat(csv("t")).containsExactly("id,day,city", "1,2030-04-03,Köln", "2,2030-01-02,Ulm");
    assertThat(csv("t --columns city --max_results 1")).containsExactly("city", "Köln");
    shell.run("table read main.default.t --version 1").failed("no versions");
  }

  @Test
  void externalJsonAndParquetTablesAreRead() throws IOException {
    save("j/part-0", "{\"id\":1,\"tags\":[\"a\"],\"other\":true}\n");
    String columns = " --columns 'id INT, tags ARRAY<STRING>'";
    shell.ok("table create main.default.j --format JSON --storage_location j" + columns);
    Files.createDirectory(folder.resolve("p"));
    shell.ok("table read main.default.j --to p/part-0.parquet");
    shell.ok("table create main.default.p --format PARQUET --storage_location p" + columns);

    assertThat(shell.rows("main.default.p")).containsExactly("{\"id\":1,\"tags\":[\"a\"]}");
  }

  @Test
  void onlyATerminalSeesProgress() {
    String csv = "id\n" + "1\n".repeat(5000);
    assertThat(shell.pipe(csv, "table create main.default.t --from -").succeeded().err())
        .doesNotContain("\r");

    shell.onTerminal(Channel.ERR);
    assertThat(shell.pipe(csv, "table write main.default.t --from -").succeeded().err())
        .matches("\rLoading \\[#+] 100%  4,096 rows\r\r +\r");
    assertThat(shell.run("table read main.default.t --to t.csv").succeeded().err())
        .contains("Exporting 4,096 rows");
  }

  @Test
  void parquetTypesThatAFormatLacksGiveWayUnlessAValueWouldChange() throws IOException {
    save("in.csv", "at,small\n2030-01-02T03:04:05.000006,7\n");
    shell.ok(
        "table create main.default.p --format PAIMON --from in.csv --columns 'at TIMESTAMP_NTZ(9), small BYTE'");
    shell.ok("table read main.default.p --to in.parquet");

    assertThat(shell.run("table create main.default.d --from in.parquet").succeeded().err())
        .contains("column at is TIMESTAMP_NTZ.");
    assertThat(
            shell
                .run("table create main.default.i --format ICEBERG --from in.parquet")
                .succeeded()
                .err())
        .contains("column at is TIMESTAMP_NTZ.", "column small is INT.");
    assertThat(shell.rows("main.default.d"))
        .isEqualTo(shell.rows("main.default.p"))
        .isEqualTo(shell.rows("main.default.i"));

    shell
        .pipe("at\n2030-01-02T03:04:05.000006007\n", "table write main.default.p --from -")
        .succeeded();
    shell.ok("table read main.default.p --to in.parquet");
    shell.run("table create main.default.fine --from in.parquet").failed("more than 6 digits");
    shell
        .run("table create main.default.fine --format ICEBERG --columns 'at TIMESTAMP(9)'")
        .failed("'at'", "format-version=3");
  }
}
