package dev.tarn.bench;

import java.io.IOException;
import java.nio.file.Path;

/** The real Hive Metastore 4 of the acceptance tests, on a port of loopback. */
final class Metastore implements AutoCloseable {
  private final int port = Server.freePort();
  private final Process process;

  Metastore(Path folder) throws IOException {
    process =
        new ProcessBuilder(
                Rig.JAVA,
                "-cp",
                "acceptance/harness/target/classes",
                "dev.tarn.acceptance.MetastoreProgram",
                folder.toString(),
                Integer.toString(port))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (process.getInputStream().read() < 0) {
      throw new IOException("The metastore did not start.");
    }
  }

  int port() {
    return port;
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }
}
