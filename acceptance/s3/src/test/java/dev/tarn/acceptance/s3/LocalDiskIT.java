package dev.tarn.acceptance.s3;

import dev.tarn.acceptance.Server;
import dev.tarn.acceptance.Shell;
import dev.tarn.api.Tarn;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Files and tables on this machine's disk. */
class LocalDiskIT implements FileContract, TableContract, VersionContract {
  private static Server server;
  private static Tarn tarn;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path home) {
    server = new Shell(home).serve();
    tarn = Tarn.connect(server.url());
  }

  @AfterAll
  static void stop() {
    if (server != null) {
      server.close();
    }
  }

  @Override
  public Storage storage() {
    return LocalStorage.INSTANCE;
  }

  @Override
  public Location root() {
    return Location.of(folder);
  }

  @Override
  public Server server() {
    return server;
  }

  @Override
  public Tarn tarn() {
    return tarn;
  }
}
