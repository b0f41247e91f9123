package dev.tarn.acceptance.deltars;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.ChangedTable;
import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** delta-rs reads the tables whose rows Tarn has changed. */
class ChangedTablesIT {
  private static final Path SOURCES = Shell.CHECKOUT.resolve("acceptance/delta-rs/src/test");

  @TempDir Path folder;

  @Test
  void afterEveryKindOfChange() {
    Shell shell = shell();
    ChangedTable.create(shell, "t", "--storage_location t");

    for (String way : List.of("read", "query")) {
      assertThat(peer(shell, way + " t").stream().filter(line -> line.startsWith("{")))
          .map(row -> row.replaceAll("'\\w+': |[{}' ]", "").replace("None", "null"))
          .isEqualTo(ChangedTable.ROWS);
    }
  }

  @Test
  void everyTypeOutlivesARewriteOfItsOwnFiles() {
    Shell shell = shell();
    peer(shell, "write t");
    shell
        .run(
            """
            set -e
            tarn table create main.default.t --storage_location t
            tarn sql "
              INSERT INTO t SELECT * REPLACE (id + 10 AS id) FROM t;
              DELETE FROM t WHERE id < 3;
              MERGE INTO t USING (SELECT * REPLACE (3 AS id) FROM t WHERE id = 13) USING (id) WHEN MATCHED THEN UPDATE;
              DELETE FROM t WHERE id = 13;
              UPDATE t SET id = id - 10 WHERE id > 10"
            """)
        .succeeded();

    assertThat(peer(shell, "read t").stream().filter(line -> line.startsWith("{")))
        .hasSize(3)
        .isSubsetOf(peer(shell, "expected"));
  }

  private Shell shell() {
    return new Shell(folder).export("PEER", SOURCES.resolve("python/peer.py").toString());
  }

  private static List<String> peer(Shell shell, String arguments) {
    return shell.run("python3 \"$PEER\" " + arguments).lines();
  }
}
