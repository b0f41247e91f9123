package dev.tarn.acceptance;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * A user's shell, with the packaged {@code tarn} and {@code uc} on its path. It works in one
 * folder, which is also its home and holds its data folder, and its servers take free ports. So it
 * touches nothing of the person who runs the tests.
 */
public final class Shell {
  /** The folder with the packaged {@code bin} and {@code lib}. */
  public static final Path DISTRIBUTION = folderIn("tarn.distribution");

  /** The root of the sources that were packaged. */
  public static final Path CHECKOUT = folderIn("tarn.checkout");

  /** All shells share one archive of class data, which the build has made. */
  private static final Path CACHE = DISTRIBUTION.resolveSibling("scratch");

  private final Path folder;
  private final Map<String, String> variables = new HashMap<>();

  public Shell(Path folder) {
    this.folder = folder;
    variables.put("HOME", folder.toString());
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("PATH", DISTRIBUTION.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    variables.put("TARN_DATA", data().toString());
    variables.put("TARN_PORT", "0");
    variables.put("TARN_CACHE", CACHE.toString());
    // No test's server lives long enough for the optimizing compiler to pay.
    variables.put("TARN_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  /** The data folder, which the first command creates. */
  public Path data() {
    return folder.resolve("data");
  }

  /** Sets a variable for all later commands. */
  public Shell export(String variable, String value) {
    variables.put(variable, value);
    return this;
  }

  /** Runs a line of {@code sh} to its end, with nothing on its standard input. */
  public Outcome run(String line) {
    return start(line).awaitEnd();
  }

  /** Starts a server on the data folder, and returns once it answers. */
  public Server serve() {
    return serve("exec tarn serve");
  }

  /** Like {@link #serve()}, by a line of {@code sh} that ends in an {@code exec} of the server. */
  public Server serve(String line) {
    return new Server(start(line));
  }

  /**
   * Starts another program by a line that ends in an {@code exec}, and returns once it prints
   * {@code ready}.
   */
  public Daemon daemon(String line, String ready) {
    Child child = start(line);
    child.awaitLineWith(ready);
    return child::kill;
  }

  private Child start(String line) {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", line).directory(folder.toFile());
    // Java announces the options that it picks up on standard error, where tests read messages.
    builder.environment().keySet().removeIf(name -> name.matches("TARN_.*|.*JAVA.*_OPTIONS"));
    builder.environment().putAll(variables);
    return new Child(builder, folder);
  }

  private static Path folderIn(String property) {
    return Path.of(
        requireNonNull(System.getProperty(property), property + " is not set; run mvn verify"));
  }
}
