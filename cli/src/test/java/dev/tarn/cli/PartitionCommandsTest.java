package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionCommandsTest {
  @TempDir Path folder;

  @Test
  void aHiveTableHasTheRowsOfThePartitionsOnRecord() throws IOException {
    Shell shell = new Shell(folder);
    Path files = folder.resolve("visits");
    for (int hour : List.of(2, 9, 10)) {
      Path partition = Files.createDirectories(files.resolve("hour=" + hour));
      Files.writeString(partition.resolve("part-0"), hour + "\u0001page\n");
    }
    shell.ok(
        "table create main.default.visits --format HIVE --columns 'id INT, page STRING, hour INT' --partition_by hour --storage_location "
            + files);
    String read = "table read main.default.visits --columns id --output csv";
    assertThat(shell.ok(read).lines()).containsExactly("id");

    shell.ok("partition add main.default.visits --value hour=9");
    assertThat(shell.ok("partition discover main.default.visits")).contains("Added 2 partitions");
    assertThat(
            shell
                .json("partition list main.default.visits --where 'hour > 2'")
                .findValuesAsText("name"))
        .containsExactly("hour=10", "hour=9");
    assertThat(shell.ok("partition delete main.default.visits --where 'hour < 9'"))
        .contains("Deleted 1 partition ");
    assertThat(shell.ok(read).lines()).containsExactly("id", "10", "9");
    assertThat(files.resolve("hour=2/part-0")).exists();

    // A partition that is pruned is not looked at.
    shell.ok("partition add main.default.visits --value hour=1 --storage_location /no/such/folder");
    assertThat(shell.ok(read + " --where 'hour > 9'").lines()).containsExactly("id", "10");
    shell.run(read).failed("hour=1", "does not exist");

    shell.run("partition add main.default.visits --value hour=noon").failed("'noon' is no value");
    shell
        .run("partition list main.default.visits --where 'id = 1'")
        .failed("not partitioned by 'id'", "Use hour");
    shell.run("partition list main.default.visits --where 'hour >'").failed("at its end");
  }
}
