package dev.tarn.providers.iceberg;

import dev.tarn.api.error.TarnException;
import dev.tarn.formats.iceberg.LocalFileIO;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** The files that Tarn can reach, for Iceberg's catalogs, which load this by its name. */
public final class BackendFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final LocalFileIO local = new LocalFileIO();

  @Override
  public InputFile newInputFile(String location) {
    try {
      InputFile file = local.newInputFile(location);
      file.exists();
      return file;
    } catch (TarnException e) {
      // A catalog tries again for more than a minute after any other exception.
      throw new NotFoundException(e, "Cannot reach %s", location);
    }
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return local.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    local.deleteFile(location);
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }
}
