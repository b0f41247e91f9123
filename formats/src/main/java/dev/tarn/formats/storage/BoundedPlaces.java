package dev.tarn.formats.storage;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Glimpse;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** The files that one {@link Glimpse} may open. Each is judged when it is asked for. */
public final class BoundedPlaces implements Places {
  private final Places places;
  private final Location folder;
  private final Glimpse.Bounds bounds;
  private final Thread reader = Thread.currentThread();
  private final Set<Path> counted = new HashSet<>();
  private long bytes;

  /** For a table at {@code folder}, which the current thread is about to read. */
  public BoundedPlaces(Places places, Location folder, Glimpse.Bounds bounds) {
    this.places = places;
    this.folder = folder;
    this.bounds = bounds;
  }

  @Override
  public Optional<Path> find(Location location) {
    return places.find(location).map(this::admit);
  }

  @Override
  public Path admit(Path file) {
    if (reader.isInterrupted()) {
      throw new UnavailableException("The preview took too long.");
    }
    try {
      if (bounds.confined() && !isInside(file)) {
        throw new ForbiddenException(
            "The table names a file outside its own folder, which only an administrator may preview.");
      }
      count(file, Files.readAttributes(file, BasicFileAttributes.class));
    } catch (NoSuchFileException e) {
      // Formats ask for files that may not be there, and have their own words for that.
    } catch (IOException e) {
      throw new StorageException(FileErrors.describe(e), e);
    }
    return file;
  }

  private boolean isInside(Path file) throws IOException {
    if (!Places.isLocal(file)) {
      return folder.contains(Location.parseLiteral(file.toString()));
    }
    Path own = folder.isLocal() ? folder.toPath() : null;
    if (own == null || own.getParent() == null) {
      return false;
    }
    // The folder's own name is not followed: whoever may write the table can put a link there.
    return real(file).startsWith(real(own.getParent()).resolve(own.getFileName()));
  }

  /** Follows the links in as much of a path as exists. */
  private static Path real(Path path) throws IOException {
    Path parent = path.getParent();
    return parent == null || Files.exists(path)
        ? path.toRealPath()
        : real(parent).resolve(path.getFileName()).normalize();
  }

  private synchronized void count(Path file, BasicFileAttributes attributes) {
    if (attributes.isOther()) {
      // Opening a pipe would wait for ever.
      throw new UnsupportedException(file.getFileName() + " is not an ordinary file");
    }
    if (attributes.isRegularFile() && counted.add(file)) {
      bytes += attributes.size();
    }
    if (bytes > bounds.bytes()) {
      throw new UnsupportedException(
          "a preview opens at most %s MiB of files; use 'tarn table read' or an engine"
              .formatted(bounds.bytes() >> 20));
    }
  }
}
