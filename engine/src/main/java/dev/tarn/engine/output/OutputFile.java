package dev.tarn.engine.output;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.StorageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Writes a file that appears whole or not at all, in place of any old one. */
public final class OutputFile {
  private OutputFile() {}

  public interface Content {
    /** Creates the file {@code draft}. */
    void writeTo(Path draft) throws IOException;
  }

  public static void replace(Path path, Content content) {
    try {
      Path target = target(path);
      Path draft = target.resolveSibling(".tarn-" + UUID.randomUUID());
      draft.toFile().deleteOnExit();
      try {
        content.writeTo(draft);
        // Or else a power cut could leave the name on a part of the content.
        try (FileChannel written = FileChannel.open(draft)) {
          written.force(true);
        }
        if (Files.exists(target)) {
          Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
        }
        Files.move(draft, target, ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new StorageException("Cannot write %s: %s.".formatted(path, e.getMessage()), e);
    }
  }

  private static Path target(Path path) throws IOException {
    if (Files.isRegularFile(path)) {
      return path.toRealPath();
    }
    if (Files.exists(path)) {
      throw new InvalidArgumentException(
          "%s is a folder or a device. Give --to the name of a file.".formatted(path));
    }
    Path folder = path.resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new InvalidArgumentException(
          "Cannot write %s: there is no folder %s.".formatted(path, folder));
    }
    return path;
  }
}
