package dev.tarn.acceptance.s3;

import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The file interface on this machine's disk. */
class LocalDiskIT implements FileContract {
  @TempDir Path folder;

  @Override
  public Storage storage() {
    return LocalStorage.INSTANCE;
  }

  @Override
  public Location root() {
    return Location.of(folder);
  }
}
