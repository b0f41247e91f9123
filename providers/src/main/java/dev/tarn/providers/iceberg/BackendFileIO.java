package dev.tarn.providers.iceberg;

import dev.tarn.api.error.TarnException;
import dev.tarn.formats.iceberg.IcebergFileIO;
import dev.tarn.storage.Storage;
import dev.tarn.storage.local.LocalStorage;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** The files that Tarn can reach, for Iceberg's catalogs. */
public final class BackendFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private volatile IcebergFileIO files;

  /** For the catalogs that insist on making one by its name. */
  public BackendFileIO() {
    this(LocalStorage.INSTANCE);
  }

  BackendFileIO(Storage storage) {
    this.files = new IcebergFileIO(storage);
  }

  /** Gives one that was made by its name the catalog's way to files. */
  void reach(Storage storage) {
    files = new IcebergFileIO(storage);
  }

  /** A catalog tries again for more than a minute after any exception but the one thrown here. */
  @Override
  public InputFile newInputFile(String location) {
    InputFile file = files.newInputFile(location);
    try {
      if (file.exists()) {
        return file;
      }
    } catch (TarnException e) {
      throw new NotFoundException(e, "Cannot reach %s", location);
    }
    throw new NotFoundException("Failed to read file: %s", location);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return files.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    files.deleteFile(location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
