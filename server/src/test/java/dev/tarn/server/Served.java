package dev.tarn.server;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh server, whose data folder is {@code data} in the test's own folder. */
public abstract class Served {
  @TempDir protected Path folder;
  protected TestServer server;

  @BeforeEach
  final void startServer() {
    server = new TestServer(folder.resolve("data"));
  }

  @AfterEach
  final void stopServer() {
    server.close();
  }
}
