package dev.tarn.acceptance;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * One server, on a fresh data folder, for all the tests of a class. Put it in a static field with
 * {@code @RegisterExtension}. What the server logged is printed after the last test.
 */
public final class SharedServer implements BeforeAllCallback, AfterAllCallback {
  private final Function<Shell, Server> start;
  private @Nullable Running running;

  private record Running(ExtensionContext owner, Path folder, Shell shell, Server server) {}

  public SharedServer() {
    this(Shell::serve);
  }

  /** A server that is started in some other way. */
  public SharedServer(Function<Shell, Server> start) {
    this.start = start;
  }

  public Server server() {
    return running().server();
  }

  public String url() {
    return server().url();
  }

  /** A shell whose commands go to this server. */
  public Shell shell() {
    return running().shell();
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    // JUnit calls again for each nested class.
    if (running == null) {
      Path folder = Files.createTempDirectory("tarn");
      Shell shell = new Shell(folder);
      Server server = start.apply(shell);
      running = new Running(context, folder, shell.export("TARN_SERVER", server.url()), server);
    }
  }

  @Override
  public void afterAll(ExtensionContext context) throws IOException {
    Running ending = running;
    if (ending != null && ending.owner().equals(context)) {
      running = null;
      System.err.print(ending.server().stop().err());
      try (Stream<Path> files = Files.walk(ending.folder())) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private Running running() {
    return requireNonNull(running, "The server runs only during the tests of its class");
  }
}
