package dev.tarn.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.cli.console.Channel;
import dev.tarn.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VolumeCommandsTest {
  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void openShell() {
    shell = new Shell(folder);
  }

  @Test
  void aVolumeIsCreatedRenamedAndDeletedWithoutItsExternalFiles() throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("v")).resolve("a.txt"), "kept");
    JsonNode volume =
        shell.json("volume create --full_name main.default.v --storage_location v --comment Raw");
    assertThat(volume.get("volume_type").asText()).isEqualTo("EXTERNAL");
    assertThat(shell.ok("volume create main.default.own")).contains("MANAGED");

    shell.ok("volume update --full_name main.default.v --new_name w");
    assertThat(shell.json("volume list --catalog main --schema default").findValuesAsText("name"))
        .containsExactly("own", "w");
    assertThat(shell.ok("volume read main.default.w --path a.txt")).isEqualTo("kept");
    assertThat(shell.ok("volume delete main.default.w"))
        .isEqualTo("Deleted volume main.default.w.\n");
    shell.run("volume get main.default.owm").failed("Did you mean 'main.default.own'?");
    assertThat(folder.resolve("v/a.txt")).hasContent("kept");
  }

  @Test
  void anyBytesComeBackAsTheyWentUp() throws IOException {
    byte[] bytes = new byte[100_000];
    new Random(1).nextBytes(bytes);
    shell.ok("volume create main.default.v");
    shell
        .pipe(bytes, Shell.words("volume write main.default.v --from - --path a/b.bin"))
        .succeeded();

    shell.ok("volume download main.default.v --path a/b.bin --to .");
    assertThat(folder.resolve("b.bin")).hasBinaryContent(bytes);
    shell.ok("volume download main.default.v --path a/b.bin --to new/");
    assertThat(folder.resolve("new/b.bin")).hasBinaryContent(bytes);

    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Console console =
        new Console(InputStream.nullInputStream(), out, System.err, Map.of(), folder, Set.of());
    new Program("tarn", console)
        .run(Shell.words("volume read main.default.v --path a/b.bin --data data"));
    assertThat(out.toByteArray()).isEqualTo(bytes);
  }

  @Test
  void aFolderGoesUpAndComesDown() throws IOException {
    Files.writeString(Files.createDirectories(folder.resolve("in/d")).resolve("d"), "inner");
    Files.writeString(folder.resolve("in/100% é.txt"), "outer");
    shell.ok("volume create main.default.v");

    assertThat(shell.ok("volume upload main.default.v --from in --path up"))
        .isEqualTo("Wrote 2 files.\n");
    JsonNode listed = shell.json("volume read main.default.v --path up");
    assertThat(listed.findValuesAsText("name")).containsExactly("100% é.txt", "d");
    assertThat(listed.findValuesAsText("type")).containsExactly("file", "directory");
    assertThat(shell.json("volume read main.default.v --path up/d").findValuesAsText("size"))
        .containsExactly("5");

    shell.ok("volume read main.default.v --to out");
    assertThat(folder.resolve("out/up/d/d")).hasContent("inner");
    assertThat(folder.resolve("out/up/100% é.txt")).hasContent("outer");
  }

  @Test
  void aFileIsReplacedOnlyOnRequestAndStaysInsideTheVolume() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "new\033[2J");
    shell.ok("volume create main.default.v --storage_location v");
    assertThat(shell.run("volume write main.default.v --path a.txt --sample").succeeded().err())
        .contains("sample");

    shell.run("volume write main.default.v --from a.txt").failed("exists");
    shell.run("volume write main.default.v --from a.txt --path ../b.txt").failed("../b.txt");
    shell.run("volume read main.default.v --path gone.txt").failed("gone.txt");
    shell.run("volume write main.default.v --from -").misused("--path");
    assertThat(folder.resolve("b.txt")).doesNotExist();

    shell.ok("volume write main.default.v --from a.txt --overwrite");
    assertThat(shell.onTerminal(Channel.OUT).ok("volume read main.default.v --path a.txt"))
        .isEqualTo("new\\u001b[2J");
  }
}
