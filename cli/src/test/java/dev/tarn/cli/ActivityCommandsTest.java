package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.cli.console.Channel;
import dev.tarn.cli.output.BackupFile;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActivityCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void createTable() {
    shell = new Shell(folder);
    shell.pipe("id\n1\n", "table create main.default.orders --from -").succeeded();
  }

  @Test
  void historyFollowsARenameAndShowsWhatBecameDifferent() throws IOException {
    shell.ok("table alter main.default.orders --add_column 'postcode STRING' --new_name sales");
    assertThat(shell.ok("history main.default.sales"))
        .contains(
            "+ column postcode",
            "~ name main.default.orders -> main.default.sales",
            "create table main.default.orders");

    List<String> all = shell.json("history").findValuesAsText("position");
    assertThat(shell.run("history --max_results 1").succeeded().err())
        .contains("--before " + all.get(0));
    assertThat(shell.json("history --before " + all.get(0)).findValuesAsText("position"))
        .isEqualTo(all.subList(1, all.size()));
    assertThat(shell.ok("history --output csv")).startsWith("position,at,");
    assertThat(shell.json("search post").at("/0/matches").asText()).isEqualTo("column postcode");
    shell.run("history main.default.nothing").failed("main.default.nothing");
  }

  @Test
  void undropTakesTheLatestDropOfANameOrAnId() throws IOException {
    shell.ok("table delete main.default.orders");
    shell.pipe("id\n2\n", "table create main.default.orders --from -").succeeded();
    shell.ok("table delete main.default.orders");
    JsonNode dropped = shell.json("undrop");
    assertThat(dropped).hasSize(2);

    shell.ok("undrop main.default.orders");
    assertThat(shell.rows("main.default.orders")).containsExactly("{\"id\":2}");
    shell.run("undrop main.default.orders").failed("already exists");
    shell.run("undrop main.default.orders --as main.other.old").misused("where it was");
    shell.ok("undrop " + dropped.at("/1/id").asText() + " --as main.default.old");
    assertThat(shell.rows("main.default.old")).containsExactly("{\"id\":1}");

    shell.ok("schema delete main.default --force");
    shell.run("undrop main.default.old").failed("schema main.default was dropped");
  }

  @Test
  void purgeAsksOnATerminal() throws IOException {
    Path files =
        Path.of(
            URI.create(
                shell.json("table get main.default.orders").get("storage_location").asText()));
    shell.run("purge main.default.orders").failed("Nothing that you can restore");
    shell.ok("table delete main.default.orders");
    shell
        .onTerminal(Channel.IN, Channel.ERR)
        .pipe("n\n", "purge main.default.orders")
        .failed("Nothing was deleted");
    assertThat(files).exists();
    shell.pipe("y\n", "purge main.default.orders").succeeded();
    assertThat(files).doesNotExist();
    assertThat(shell.json("undrop")).isEmpty();
  }

  @Test
  void aDropSaysHowToUndoItAndWhatBecomesOfTheFilesAndSoDoesItsPurge() {
    shell.ok("table create main.default.ice --format ICEBERG --columns 'id INT'");
    shell.ok("table create main.default.ext --storage_location ext --columns 'id INT'");

    assertThat(shell.run("table delete main.default.orders").err())
        .containsPattern("'tarn undrop' restores it until \\d.*, and then its files are deleted");
    assertThat(shell.run("table delete main.default.ice").err())
        .contains("until you run 'tarn purge', and then its files are deleted");
    assertThat(shell.run("table delete main.default.ext").err())
        .contains("Its files stay, because they are external");

    assertThat(shell.run("purge main.default.ice").err())
        .contains("Deleted the files in file:", "cannot be undone");
    assertThat(shell.run("purge main.default.ext").err())
        .contains("ext stay, because they are external");
  }

  @Test
  void aRestoredStoreWritesAfterATakeoverOrOnFilesOfItsOwn() {
    shell.ok("backup catalog.backup");
    shell.ok("backup --with_files whole.backup");
    shell.ok("restore whole.backup --data whole");
    assertThat(shell.run("restore catalog.backup --data new").err()).contains("tarn takeover");

    shell.pipe("id\n2\n", "table write main.default.orders --data whole").succeeded();
    shell.pipe("id\n3\n", "table write main.default.orders --data new").failed("tarn takeover");
    shell
        .onTerminal(Channel.IN, Channel.ERR)
        .pipe("n\n", "takeover --data new")
        .failed("Nothing was taken over");
    assertThat(shell.ok("takeover --data new --yes")).contains("1 object.");
    shell.pipe("id\n3\n", "table write main.default.orders --data new --from -").succeeded();

    assertThat(shell.rows("main.default.orders --data whole"))
        .containsOnly("{\"id\":1}", "{\"id\":2}");
    assertThat(shell.rows("main.default.orders --data new"))
        .containsOnly("{\"id\":1}", "{\"id\":3}");
  }

  @Test
  void aRestoreFailsIfATableDoesNotOpen() throws IOException {
    shell.ok("backup catalog.backup");
    Files.move(folder.resolve("data/warehouse"), folder.resolve("lost"));

    Shell.Outcome restore = shell.run("restore catalog.backup --data new");

    assertThat(restore.status()).isEqualTo(1);
    assertThat(restore.err()).contains("can be served");
    assertThat(restore.out()).contains("main.default.orders does not open");
  }

  @Test
  void aTakeoverFailsIfAFolderCannotBeMarked() throws IOException {
    shell.ok("backup catalog.backup");
    shell.ok("restore catalog.backup --data new");
    Path table =
        Path.of(
            URI.create(
                shell.json("table get main.default.orders").get("storage_location").asText()));
    Files.createDirectories(table.resolve("_tarn_holder/in the way"));

    Shell.Outcome takeover = shell.run("takeover --data new");

    assertThat(takeover.status()).isEqualTo(1);
    assertThat(takeover.err()).contains("main.default.orders is not taken over");
  }

  @Test
  void aBackupIsPrivateAndRestoresIntoANewFolderOnly() throws IOException {
    Path file = Files.createFile(folder.resolve("all.backup"));
    shell.ok("backup all.backup");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    shell.run("backup data/tarn.db").failed("is no backup");
    shell.run("backup nowhere/all.backup").failed("no folder");
    shell.run("restore all.backup").failed("overwrites nothing");
    shell.run("restore missing --data new").failed("no file");

    byte[] whole = Files.readAllBytes(file);
    Files.write(folder.resolve("cut"), Arrays.copyOf(whole, whole.length - 4));
    shell.run("restore cut --data new").failed("not a whole backup");
    shell.ok("restore all.backup --data new");
    assertThat(shell.rows("main.default.orders --data new")).containsExactly("{\"id\":1}");
  }

  @Test
  void aBackupThatArrivesCutShortLeavesTheEarlierOne() throws IOException {
    Path file = folder.resolve("all.backup");
    shell.ok("backup all.backup");
    byte[] earlier = Files.readAllBytes(file);
    assertThatThrownBy(
            () ->
                BackupFile.write(
                    file,
                    out -> new PrintStream(out, true, UTF_8).write(earlier, 0, earlier.length / 2)))
        .hasMessageContaining("did not arrive whole");
    assertThat(file).hasBinaryContent(earlier);
    assertThat(folder).isDirectoryNotContaining("glob:**.partial");
  }
}
