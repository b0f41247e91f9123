package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Shell;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DistributionIT {
  /** If any jar held the library, each load would unpack it into the temporary folder first. */
  @Test
  void aLargeLoadUsesDuckDbsLibraryWhereItLies(@TempDir Path folder) {
    Shell shell = new Shell(folder);
    shell.run("{ echo id,note; seq 400000 | sed 's/$/,x/'; } > large.csv").succeeded();

    shell
        .run(
            "TARN_JAVA_OPTS=-Xlog:library=info:file=libraries.log"
                + " tarn table create main.default.t --from large.csv")
        .succeeded();

    assertThat(shell.run("grep 'Loaded library.*duckdb' libraries.log").lines())
        .singleElement()
        .asString()
        .contains("/lib/libduckdb_java.so_");
  }
}
