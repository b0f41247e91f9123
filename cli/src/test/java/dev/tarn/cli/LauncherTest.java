package dev.tarn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tarn.cli.Shell.Outcome;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What only a real process shows: the script, signals, pipes and the locale. */
@Timeout(120)
class LauncherTest {
  @TempDir Path folder;

  /** Tests run before packaging, so lib holds one jar that points at their class path. */
  @BeforeEach
  void installUnderAPathWithSpaces() throws IOException {
    Path bin = Files.createDirectories(folder.resolve("my tools/bin"));
    Files.copy(Path.of("../bin/tarn"), bin.resolve("tarn"), StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(folder.resolve("uc"), Path.of("my tools/bin/tarn"));

    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest
        .getMainAttributes()
        .put(
            Attributes.Name.CLASS_PATH,
            Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getProperty("java.class.path"))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" ")));
    Path lib = Files.createDirectories(folder.resolve("my tools/lib"));
    new JarOutputStream(Files.newOutputStream(lib.resolve("all.jar")), manifest).close();
  }

  private ProcessBuilder uc(String line) {
    List<String> command = new ArrayList<>(List.of("./uc"));
    command.addAll(List.of(Shell.words(line)));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("TARN_.*|.*JAVA.*_OPTIONS"));
    builder.environment().put("TARN_DATA", folder.resolve("data").toString());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("LC_ALL", "C");
    builder.environment().put("TARN_CACHE", "");
    return builder;
  }

  private static Outcome finish(Process process) throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }

  @Test
  void helpUsesTheNameItWasCalledBy() throws Exception {
    assertThat(finish(uc("table --help").start()).succeeded().out()).startsWith("Usage: uc table");
  }

  @Test
  void aCommandSpeaksUtf8AndLoadsNoWebServer() throws Exception {
    ProcessBuilder create = uc("catalog create shop --comment 東京");
    create.environment().put("TARN_JAVA_OPTS", "-Xlog:class+load:file=classes.txt -XX:+UseG1GC");
    Outcome outcome = finish(create.start()).succeeded();

    assertThat(outcome.out()).contains("東京");
    assertThat(outcome.err()).isEmpty();
    assertThat(Files.readAllLines(folder.resolve("classes.txt")))
        .isNotEmpty()
        .noneMatch(line -> line.contains(" io.vertx."));
  }

  @Test
  void aMissingOrOldJavaIsExplained() throws Exception {
    ProcessBuilder version = uc("--version");
    Path home = folder.resolve("jdk");
    version.environment().put("JAVA_HOME", home.toString());
    finish(version.start()).failed("no bin/java");

    Path java = Files.createFile(Files.createDirectories(home.resolve("bin")).resolve("java"));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");
    finish(version.start()).failed("Java 11.0.2", "17 or later");
  }

  @Test
  void serveAnnouncesItselfAndEndsCleanlyOnSigterm() throws Exception {
    Process server = uc("serve --port 0").start();
    try {
      String ready = server.inputReader(UTF_8).readLine();
      assertThat(ready).startsWith("Tarn is serving " + folder.resolve("data") + " at http://");
      new Shell(folder).ok("catalog list --server " + ready.substring(ready.indexOf("http://")));

      server.toHandle().destroy();
      assertThat(finish(server).succeeded().err()).isEmpty();
    } finally {
      server.destroyForcibly();
    }
  }

  @Test
  void rowsFlowThroughAPipeAndAClosedPipeIsNoError() throws Exception {
    Shell shell = new Shell(folder);
    String csv = "text\n" + "longer than any pipe holds\n".repeat(20_000);
    shell.pipe(csv, "table create main.default.a --from -").succeeded();
    String read = "table read main.default.a --output csv";

    List<Process> pipeline =
        ProcessBuilder.startPipeline(List.of(uc(read), uc("table create main.default.b --from -")));
    finish(pipeline.get(1)).succeeded();
    assertThat(shell.rows("main.default.b")).hasSize(20_000);

    Process reader = uc(read).start();
    try (BufferedReader head = reader.inputReader(UTF_8)) {
      assertThat(head.readLine()).isEqualTo("text");
    }
    assertThat(reader.getErrorStream()).isEmpty();
    assertThat(reader.waitFor()).isZero();
  }

  @Test
  void aFullDiskUnderTheOutputIsAnError() throws Exception {
    File full = new File("/dev/full");
    assumeTrue(full.exists());
    finish(uc("--help").redirectOutput(full).start()).failed("Cannot write the output");
  }
}
