package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  @TempDir static Path folder;
  private static Shell shell;

  @BeforeAll
  static void loadOrders() throws IOException {
    shell = new Shell(folder);
    Files.writeString(
        folder.resolve("orders.csv"), "id;zip;price\n1;01067;7,50\n2;80331;12,95\nTotal;;20,45\n");
    shell.ok("table create main.default.orders --from orders.csv");
  }

  @Test
  void aFileInAQueryHasTheValuesThatALoadGivesIt() {
    assertThat(csv("SELECT * FROM 'orders.csv' o JOIN orders USING (id, zip, price) ORDER BY id"))
        .containsExactly("id,zip,price", "1,01067,7.50", "2,80331,12.95");
  }

  @Test
  void aScriptRunsAsItWasSavedAndItsLastRowsGoToTheFile() throws IOException {
    Files.writeString(
        folder.resolve("report.sql"),
        "-- Don't; stop\r\nUSE main.default;;\r\nSELECT\u00a0'a;b' AS \"x;\", sum(price) p /* ; */ FROM default.ORDERS;\r\n",
        UTF_16);

    shell.ok("sql --file report.sql --to report.csv");

    assertThat(Files.readAllLines(folder.resolve("report.csv")))
        .containsExactly("x;,p", "a;b,20.45");
    assertThat(csv("-- first\nSELECT 1 AS n")).containsExactly("n", "1");
    assertThat(shell.pipe("SELECT 2 AS n", "sql --output jsonl").succeeded().out())
        .isEqualTo("{\"n\":2}\n");
    shell.pipe("SELECT 1;\nSELECT 'é'".getBytes(ISO_8859_1), "sql").failed("Line 2", "UTF-8");
    shell.pipe("-- nothing", "sql").misused("no statement");
  }

  @Test
  void anErrorPointsIntoTheScriptAndStopsIt() {
    Shell.Outcome outcome =
        sql(
            "USE main;\nSELECT 'é', main.default.orders.id, prise FROM main.default.orders; SELECT 1");

    assertThat(outcome.status()).isOne();
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err().lines())
        .containsExactly(
            "tarn: Line 2, column 37: There is no column 'prise'. Did you mean 'price'?",
            "  SELECT 'é', main.default.orders.id, prise FROM main.default.orders; SELECT 1",
            " ".repeat(38) + "^");
  }

  @Test
  void tableReadTakesACondition() throws IOException {
    shell.ok("table read main.default.orders --where 'price > 10' --columns zip,id --to dear.csv");

    assertThat(Files.readAllLines(folder.resolve("dear.csv"))).containsExactly("zip,id", "80331,2");
    assertThat(shell.ok("table read main.default.orders --where id=1 --version 0 --output csv"))
        .isEqualTo("id,zip,price\n");
    assertThat(shell.run("table read main.default.orders --where 'idd > 1'").err())
        .contains("column 1: There is no column 'idd'. Did you mean 'id'?");
  }

  @Test
  void aViewGetsItsColumnsAndIsSparksOnlyIfThatIsSureToMeanTheSame() throws IOException {
    shell.ok("view create main.default.plain --sql 'SELECT zip, price * 2 AS twice FROM orders'");
    shell.ok("view create main.default.own --sql 'SELECT id / 2 AS half FROM orders'");

    assertThat(shell.ok("view get main.default.plain")).contains("spark", "twice", "DECIMAL(");
    assertThat(shell.ok("view get main.default.own"))
        .contains("duckdb", "DOUBLE")
        .doesNotContain("spark");
    assertThat(csv("SELECT max(half) AS m FROM own, plain")).containsExactly("m", "1.0");
    shell
        .run("view create main.default.other --dialect trino --sql 'SELECT id / 2 FROM orders'")
        .failed("cannot work out the view's columns", "has /");
  }

  private static List<String> csv(String script) {
    return sql(script, "--output", "csv").succeeded().out().lines().toList();
  }

  private static Shell.Outcome sql(String... arguments) {
    return shell.pipe(
        new byte[0], Stream.concat(Stream.of("sql"), Stream.of(arguments)).toArray(String[]::new));
  }
}
