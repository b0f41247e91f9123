package dev.tarn.formats.storage;

import dev.tarn.api.error.TarnException;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns locations into paths, on this machine or in the object stores that this process has
 * credentials for.
 */
@FunctionalInterface
public interface Places {
  /** This machine's files, and no others. */
  Places LOCAL = location -> location.isLocal() ? Optional.of(location.toPath()) : Optional.empty();

  /** The path of a location, whether or not a file is there. Empty if it is out of reach. */
  Optional<Path> find(Location location);

  static boolean isLocal(Path path) {
    return path.getFileSystem().equals(FileSystems.getDefault());
  }

  default boolean reaches(Location location) {
    return location.isLocal() || find(location).isPresent();
  }

  /**
   * Like {@link #find}.
   *
   * @throws UnsupportedException if the location is out of reach
   */
  default Path path(Location location) {
    return find(location).orElseThrow(location::outOfReach);
  }

  /** Whether files lie below a folder, or that cannot be seen from here. */
  default boolean mayHoldFiles(Location folder) {
    try (Stream<Path> below = Files.walk(path(folder), FileVisitOption.FOLLOW_LINKS)) {
      return below.anyMatch(Files::isRegularFile);
    } catch (NoSuchFileException e) {
      // An object store has no empty folders, but a local one may be another machine's.
      return folder.isLocal();
    } catch (IOException | UncheckedIOException | TarnException e) {
      return true;
    }
  }

  /**
   * Returns a file that a table's metadata names, if it may be opened. A format that does not get
   * each of its paths from {@link #find} asks here.
   */
  default Path admit(Path file) {
    return file;
  }
}
