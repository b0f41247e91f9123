package dev.tarn.formats.storage;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A file that is written under a hidden name, and takes its real one only when it is whole and on
 * the disk. Closing it removes the hidden name, and with that a file that was never published. A
 * file for an object store is written in the local temporary folder.
 */
public final class StagedFile implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(StagedFile.class);

  private final Path target;
  private final Path path;

  private StagedFile(Path target) {
    this.target = target;
    String name = "." + UUID.randomUUID() + ".tmp";
    this.path =
        Places.isLocal(target)
            ? target.resolveSibling(name)
            : Path.of(System.getProperty("java.io.tmpdir"), name);
  }

  public static StagedFile beside(Path target) {
    return new StagedFile(target);
  }

  /** Where to write. No file is there at first. */
  public Path path() {
    return path;
  }

  /** Creates the file. Close the stream before publishing. */
  public OutputStream open() throws IOException {
    if (!Places.isLocal(target)) {
      // Others can look into the temporary folder.
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      return new BufferedOutputStream(Files.newOutputStream(path));
    }
    return new BufferedOutputStream(Files.newOutputStream(path, StandardOpenOption.CREATE_NEW));
  }

  /**
   * Gives the file its name.
   *
   * @throws FileAlreadyExistsException if the name is taken
   * @throws UnsettledWriteException if the file may have the name all the same
   */
  public void publishIfAbsent() throws IOException {
    if (!Places.isLocal(target)) {
      upload(false);
      return;
    }
    DurableFiles.sync(path);
    // A rename would overwrite. A link is refused, atomically, if the name is taken.
    Files.createLink(target, path);
    close();
    syncName();
  }

  /** Gives the file its name, in place of any file that has it. */
  public void publishReplacing() throws IOException {
    if (!Places.isLocal(target)) {
      upload(true);
      return;
    }
    DurableFiles.sync(path);
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
    syncName();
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

  private void syncName() throws UnsettledWriteException {
    try {
      DurableFiles.syncParent(target);
    } catch (IOException e) {
      throw new UnsettledWriteException(
          "%s is there, but may not last: %s".formatted(target, FileErrors.describe(e)), e);
    }
  }

  private void upload(boolean overwrite) throws IOException {
    ((ObjectSystem) target.getFileSystem()).upload(path, target, overwrite);
  }
}
