package dev.tarn.server.worker;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a worker is started: with the server's Java and jars, and of its environment and options only
 * those that are listed here. The rest may hold the store's password or a cloud's keys.
 */
final class WorkerCommand {
  /** Java's own, with -XX:+ExitOnOutOfMemoryError. */
  static final int OUT_OF_MEMORY_STATUS = 3;

  private static final Pattern VARIABLES = Pattern.compile("LANG|LC_\\w+|TZ|(DY)?LD_LIBRARY_PATH");
  private static final Pattern OPTIONS =
      Pattern.compile(
          "(-XX:(SharedArchiveFile|TieredStopAtLevel|ActiveProcessorCount)|--enable-native-access|--sun-misc-unsafe-memory-access)=.*");

  /** How to reach an object store, and what to log. */
  private static final Pattern PROPERTIES =
      Pattern.compile(
          "javax\\.net\\.ssl\\.trustStore\\w*|https?\\.(proxy\\w+|nonProxyHosts)|org\\.slf4j\\.simpleLogger\\.(?!logFile).*");

  private WorkerCommand() {}

  static ProcessBuilder of(Class<?> main, WorkerLimits limits, Path folder) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + (limits.heapBytes() >> 20) + "m",
                "-Xms32m",
                "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                // Standard output is for frames.
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "-Dfile.encoding=UTF-8",
                "-Djava.io.tmpdir=" + folder,
                "-Duser.home=" + folder));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(OPTIONS.asMatchPredicate())
        .forEach(command::add);
    if (limits.backgroundCores() > 0) {
      command.add("-XX:ActiveProcessorCount=" + limits.backgroundCores());
      Stream.of("/usr/bin/nice", "/bin/nice")
          .filter(nice -> Files.isExecutable(Path.of(nice)))
          .findFirst()
          .ifPresent(nice -> command.addAll(0, List.of(nice, "-n", "10")));
    }
    command.add(main.getName());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(VARIABLES.asMatchPredicate().negate());
    environment.put("CLASSPATH", classPath());
    environment.put("MALLOC_ARENA_MAX", "2");
    // Its keys come with leases, and never from the machine's own identity.
    environment.put("AWS_EC2_METADATA_DISABLED", "true");
    return builder;
  }

  /** They go through the pipe, since anyone on the machine can read a command line. */
  static Map<String, String> properties() {
    return System.getProperties().stringPropertyNames().stream()
        .filter(PROPERTIES.asMatchPredicate())
        .collect(toMap(key -> key, System::getProperty));
  }

  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> new File(entry).getAbsolutePath())
        .collect(joining(File.pathSeparator));
  }
}
