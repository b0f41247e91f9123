package dev.tarn.cli.output;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * Writes a backup that only its owner can read, and that takes its name once it is whole and
 * synced.
 */
public final class BackupFile {
  private BackupFile() {}

  /** Returns the size of the file. */
  public static long write(Path path, Consumer<OutputStream> content) {
    try {
      Path target = target(path);
      Path folder = target.resolveSibling("");
      Path draft =
          Files.createTempFile(
              folder,
              ".tarn-",
              ".partial",
              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      draft.toFile().deleteOnExit();
      try {
        try (FileChannel file = FileChannel.open(draft, StandardOpenOption.WRITE)) {
          content.accept(Channels.newOutputStream(file));
          file.force(true);
        }
        requireWhole(draft);
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      try (FileChannel names = FileChannel.open(folder)) {
        names.force(true);
      }
      return Files.size(target);
    } catch (IOException e) {
      throw new StorageException(
          "Cannot write %s: %s."
              .formatted(
                  path, e instanceof AccessDeniedException ? "permission denied" : e.getMessage()),
          e);
    }
  }

  /** A connection that breaks can look like the end of the answer, but the checksum tells. */
  private static void requireWhole(Path draft) throws IOException {
    try (InputStream file = Files.newInputStream(draft);
        InputStream content = new GZIPInputStream(file)) {
      content.transferTo(OutputStream.nullOutputStream());
    } catch (EOFException | ZipException e) {
      throw new IOException("the backup did not arrive whole", e);
    }
  }

  private static Path target(Path path) throws IOException {
    if (!Files.exists(path)) {
      if (!Files.isDirectory(path.resolveSibling(""))) {
        throw new IOException("there is no folder " + path.resolveSibling(""));
      }
      return path;
    }
    if (!Files.isRegularFile(path) || !isReplaceable(path)) {
      throw new InvalidArgumentException(
          "%s exists and is no backup. Choose another name.".formatted(path));
    }
    return path.toRealPath();
  }

  /** A slip must not put a backup in the place of some other file, such as the store's own. */
  private static boolean isReplaceable(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Files.size(file) == 0 || (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
    }
  }
}
