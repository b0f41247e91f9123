package dev.tarn.acceptance.providers;

import dev.tarn.acceptance.Shell;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server in a JVM of its own, on the class path that a module of {@code services} wrote. */
abstract class JavaService extends Service {

  final Path target;
  private Process process;

  JavaService(String module) {
    this(module, built(module));
  }

  JavaService(String name, Path target) {
    super(name);
    this.target = target;
  }

  static Path built(String module) {
    return Shell.CHECKOUT.resolve("acceptance/services").resolve(module).resolve("target");
  }

  String classPath() throws IOException {
    return Files.readString(target.resolve("class-path")).strip()
        + File.pathSeparator
        + target.resolve("classes");
  }

  Process java(List<String> arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx512m",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-Djava.net.preferIPv4Stack=true",
                "-cp",
                classPath()));
    command.addAll(arguments);
    return spawn(command);
  }

  void serve(List<String> arguments) throws IOException {
    process = java(arguments);
    awaitListening(process);
  }

  @Override
  void halt() throws InterruptedException {
    end(process);
  }
}
