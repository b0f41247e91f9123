package dev.tarn.acceptance.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.acceptance.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class PipeIT {
  @TempDir Path folder;

  /** The rows overflow the pipe, so a reader that kept the folder would wait for ever. */
  @Test
  void twoCommandsShareAFolderWhileRowsFlowBetweenThem() throws IOException {
    List<String> csv =
        Stream.concat(
                Stream.of("id,note"),
                IntStream.range(0, 20_000).mapToObj(id -> id + ",\"größer, than a pipe\""))
            .toList();
    Files.write(folder.resolve("rows.csv"), csv);
    Shell shell = new Shell(folder);
    shell.run("tarn table create main.default.a --from rows.csv").succeeded();
    shell.run("tarn table create main.default.b --columns 'id INT, note STRING'").succeeded();

    shell
        .run(
            "tarn table read main.default.a --output csv | tarn table write main.default.b --from -")
        .succeeded();

    assertThat(shell.run("tarn table read main.default.b --output csv").lines()).isEqualTo(csv);
  }
}
