package dev.tarn.api.fileset;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.InputStream;

/** The contents of the files in one of a fileset's locations. A path cannot lead out of it. */
public interface FileContents {
  InputStream read(String path);

  /**
   * Writes a file, with any folder above it. It appears whole or not at all, and is durable when
   * this returns.
   *
   * @throws InvalidArgumentException if the file exists, unless {@code overwrite} is set
   */
  void write(String path, InputStream content, boolean overwrite);
}
