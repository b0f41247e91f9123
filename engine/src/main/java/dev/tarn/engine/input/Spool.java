package dev.tarn.engine.input;

import dev.tarn.api.error.StorageException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary copy of a stream, for what must be read twice or out of order. */
record Spool(Path file) implements AutoCloseable {
  static Spool of(String name, InputStream bytes) {
    try {
      Spool spool = new Spool(Files.createTempFile("tarn-input", null));
      spool.file.toFile().deleteOnExit();
      try (OutputStream copy = Files.newOutputStream(spool.file)) {
        bytes.transferTo(copy);
      } catch (IOException e) {
        spool.close();
        throw e;
      }
      return spool;
    } catch (IOException e) {
      throw new StorageException(
          "Cannot copy %s to a temporary file in %s: %s."
              .formatted(name, System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
  }

  @Override
  public void close() {
    // Should this fail, it is tried again at exit.
    file.toFile().delete();
  }
}
