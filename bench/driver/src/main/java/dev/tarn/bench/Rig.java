package dev.tarn.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts the programs that are measured, with their files in one scratch folder. */
final class Rig {
  static final List<String> FORMATS = List.of("Delta", "Iceberg", "Paimon");

  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  private final Path scratch;
  private final Path tarn;
  private final String referenceClassPath;

  Rig(Path scratch, Path tarn, String referenceClassPath) {
    this.scratch = scratch;
    this.tarn = tarn;
    this.referenceClassPath = referenceClassPath;
  }

  /** The same rig, for another build of Tarn. */
  Rig with(Path other) {
    return new Rig(scratch, other, referenceClassPath);
  }

  static void delete(Path folder) throws IOException {
    run(List.of("rm", "-rf", folder.toString()));
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "");
  }

  /** Copies one of the benchmark's resources to a file. */
  Path unpack(String resource) throws IOException {
    Path file = newFolder().resolve(resource);
    try (InputStream in = requireNonNull(Rig.class.getResourceAsStream(resource), resource)) {
      Files.copy(in, file);
    }
    return file;
  }

  List<String> command(String... arguments) {
    return Stream.concat(Stream.of(tarn.toString()), Stream.of(arguments)).toList();
  }

  /** The jars of the build that is measured. */
  String classPath() {
    return tarn.resolveSibling("../lib/*").toString();
  }

  Server tarn(Path data, String... flags) throws IOException {
    return tarn(data, Map.of(), flags);
  }

  Server tarn(Path data, Map<String, String> variables, String... flags) throws IOException {
    return new Server(
        port -> {
          ProcessBuilder builder =
              new ProcessBuilder(
                  new ArrayList<>(
                      command(
                          "serve", "--data", data.toString(), "--port", Integer.toString(port))));
          builder.command().addAll(List.of(flags));
          builder.environment().putAll(variables);
          return builder;
        },
        newFolder().resolve("log"),
        "/iceberg/v1/main/namespaces");
  }

  Server reference(Path data) throws IOException {
    return new Server(
        port ->
            new ProcessBuilder(
                JAVA,
                "-cp",
                referenceClassPath,
                "dev.tarn.bench.reference.ReferenceServer",
                Integer.toString(port),
                data.toString()),
        newFolder().resolve("log"),
        "/v1/namespaces");
  }

  Server floor() throws IOException {
    return new Server(
        port ->
            new ProcessBuilder(
                JAVA,
                "-cp",
                System.getProperty("java.class.path"),
                FloorServer.class.getName(),
                Integer.toString(port)),
        newFolder().resolve("log"),
        "/");
  }

  /** Runs a command that must succeed, and returns what it printed. */
  static String run(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(command.get(0) + " failed: " + output);
    }
    return output;
  }

  static Duration time(List<String> command) throws IOException {
    long start = System.nanoTime();
    run(command);
    return Duration.ofNanos(System.nanoTime() - start);
  }

  /** Something to time. */
  interface Trial {
    Duration run() throws IOException;
  }

  /** The median of five tries, in seconds. */
  static double median(Trial trial) throws IOException {
    return medians(trial).get(0);
  }

  /** The same for each of several trials, which take turns. */
  static List<Double> medians(Trial... trials) throws IOException {
    double[][] times = new double[trials.length][5];
    for (int round = 0; round < 5; round++) {
      for (int i = 0; i < trials.length; i++) {
        times[i][round] = seconds(trials[i].run());
      }
    }
    return Stream.of(times).map(each -> Arrays.stream(each).sorted().toArray()[2]).toList();
  }

  static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
