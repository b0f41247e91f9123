package dev.tarn.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A local folder in which another program can write files, for {@link Storage#publish} to move
 * below a location. It is hidden inside a local one, and so on its disk, and else it is a private
 * folder in the temporary one. Closing it removes all that was not published.
 */
public record StagingFolder(Path path) implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(StagingFolder.class);

  /** For files that will lie below {@code folder}, which is created if it is missing. */
  public static StagingFolder create(Storage storage, Location folder) throws IOException {
    storage.createFolders(folder);
    Optional<Path> local = storage.localPath(folder);
    return new StagingFolder(
        local.isPresent()
            ? Files.createDirectory(local.get().resolve(StagedFile.hiddenName()))
            : Files.createTempDirectory("tarn-"));
  }

  @Override
  public void close() {
    try (Stream<Path> left = Files.walk(path)) {
      for (Path file : left.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException | UncheckedIOException e) {
      // Litter must not make published files look like a failure.
      LOG.warn("Could not delete the temporary folder {}", path, e);
    }
  }
}
