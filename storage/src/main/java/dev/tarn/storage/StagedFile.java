package dev.tarn.storage;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A local file that is written under a hidden name, and takes its real one only when it is whole.
 * It lies beside a local target, and else in the temporary folder. Closing it removes a file that
 * was never published.
 */
public final class StagedFile implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFile.class);

  private final Storage storage;
  private final Location target;
  private final Path path;
  private final boolean beside;

  private StagedFile(Storage storage, Location target) {
    Optional<Path> local = storage.localPath(target);
    String name = hiddenName();
    this.storage = storage;
    this.target = target;
    this.beside = local.isPresent();
    this.path =
        local
            .map(file -> file.resolveSibling(name))
            .orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir"), name));
  }

  public static StagedFile beside(Storage storage, Location target) {
    return new StagedFile(storage, target);
  }

  static String hiddenName() {
    return "." + UUID.randomUUID() + ".tmp";
  }

  /** Where to write. No file is there at first. */
  public Path path() {
    return path;
  }

  /** Creates the file. Close the stream before publishing. */
  public OutputStream open() throws IOException {
    if (beside) {
      return new BufferedOutputStream(Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
    }
    // Others can look into the temporary folder.
    Files.createFile(
        path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    return new BufferedOutputStream(Files.newOutputStream(path));
  }

  /** As {@link Storage#publish}. */
  public void publish(WriteMode mode) throws IOException {
    storage.publish(path, target, mode);
  }

  /** Creates the file, and leaves publishing and closing it to the stream. */
  public FileOutput publishOnClose(WriteMode mode) throws IOException {
    return new FileOutput(open(), () -> publish(mode), this);
  }

  @Override
  public void close() {
    try {
      Files.deleteIfExists(path);
    } catch (IOException e) {
      // Litter must not make a published file look like a failure.
      LOG.warn("Could not delete the temporary file {}", path, e);
    }
  }
}
