package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.rows.Row;
import dev.tarn.api.rows.TableRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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
  void aPartitionThatIsTooLongForAPathIsRefused() {
    shell
        .pipe(
            "id,p\n1," + "z".repeat(3000),
            "table create main.default.t --format PAIMON --partition_by p --from -")
        .failed("partitions", "must be short");
  }

  @Test
  void partitionsOfBytesAreReadBack() {
    String create =
        "table create main.default.t --format PAIMON --columns 'id INT, p BINARY' --partition_by p";
    shell.pipe("id,p\n1,YWI=\n2,AC8K\n3,\n4,/w==\n5,/g==\n", create + " --from -").succeeded();

    assertThat(csv(""))
        .containsExactlyInAnyOrder("id,p", "1,YWI=", "2,AC8K", "3,", "4,/w==", "5,/g==");
    shell
        .pipe(
            "", create.replace(".t ", ".u ") + " --properties '{\"partition.legacy-name\": true}'")
        .failed("'p'", "partition.legacy-name");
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      LONG             | 5000000000              | INT
      LONG             | 9007199254740993        | DOUBLE
      INT              | 16777217                | FLOAT
      INT              | 12345                   | DECIMAL(4,0)
      DOUBLE           | 19.99                   | DECIMAL(10,0)
      DECIMAL(10,2)    | 19.99                   | DECIMAL(10,1)
      DECIMAL(4,2)     | 19.99                   | DECIMAL(4,3)
      STRING           | tent                    | VARCHAR(2)
      STRING           | 007                     | INT
      TIMESTAMP_NTZ    | 2030-01-01T10:00:00.123 | TIMESTAMP_NTZ(0)
      TIMESTAMP_NTZ    | 2030-01-01T10:00:00     | DATE
      """)
  void aTypeThatWouldChangeAValueIsRefused(String from, String value, String to) {
    shell.ok("table create main.default.t --format PAIMON --columns 'v %s'".formatted(from));
    shell.pipe("v\n" + value + "\n", "table write main.default.t --from -").succeeded();
    List<String> before = csv("");

    shell
        .run("table alter main.default.t --retype_column 'v %s'".formatted(to))
        .failed("stored values", "column 'v'");

    assertThat(csv("")).isEqualTo(before);
  }

  @Test
  void aTypeWidensAlwaysAndNarrowsOnceTheTableTurnsCastsOn() {
    shell.ok(
        "table create main.default.t --format PAIMON --columns 'a INT, b INT, c DECIMAL(4,2), d INT'");
    shell
        .pipe("a,b,c,d\n1,2147483647,19.99,4\n", "table write main.default.t --from -")
        .succeeded();
    shell.ok(
        "table alter main.default.t --retype_column 'a LONG' --retype_column 'b DECIMAL(10,0)' --retype_column 'c DECIMAL(6,3)' --retype_column 'd STRING'");
    assertThat(csv("")).containsExactly("a,b,c,d", "1,2147483647,19.990,4");

    shell
        .run("table alter main.default.t --rename_column a=n --retype_column 'n SHORT'")
        .failed("stored values");
    shell.ok("table alter main.default.t --set_property disable-explicit-type-casting=false");
    shell.ok("table alter main.default.t --retype_column 'c INT'");
    assertThat(csv("--columns c")).containsExactly("c", "19");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bucket=-1", "bucket=2", "deletion-vectors.enabled=true"})
  void theLastCommitWinsThoughItsWriterBeganFirst(String option) {
    shell.ok(
        "table create main.default.t --format PAIMON --primary_key id --columns 'id INT, name STRING' --properties '{\"%s\": \"%s\"}'"
            .formatted((Object[]) option.split("=")));
    try (Tarn tarn = Tarn.open(folder.resolve("data"))) {
      TableRows rows = tarn.rows(tarn.tables().load(Name.of("default", "main", "default", "t")));
      Iterator<Row> overtaken =
          IntStream.of(1, 2, 3)
              .mapToObj(
                  id -> {
                    if (id == 3) {
                      rows.append(
                          IntStream.of(9, 8, 7, 3, 2, 1)
                              .mapToObj(n -> Row.of(n, "early"))
                              .iterator());
                    }
                    return Row.of(id, "last");
                  })
              .iterator();
      rows.append(overtaken);
    }

    assertThat(csv(""))
        .containsExactlyInAnyOrder(
            "id,name", "1,last", "2,last", "3,last", "7,early", "8,early", "9,early");
  }
}
