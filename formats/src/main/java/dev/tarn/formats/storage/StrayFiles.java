package dev.tarn.formats.storage;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Keeps a new table off a folder that holds someone's files. The table would not know them, so it
 * would read as empty, and the first cleanup of orphans would delete them.
 */
public final class StrayFiles {
  private StrayFiles() {}

  /**
   * Refuses a folder that holds a file, unless engines take it for hidden.
   *
   * @param own tells the names of the files and folders that the new table may have written itself
   */
  public static void refuse(Storage storage, Location folder, Predicate<String> own) {
    Optional<String> stray;
    try {
      stray = storage.isFolder(folder) ? firstIn(storage, folder, own) : Optional.empty();
    } catch (IOException e) {
      throw FileErrors.refusal("list " + folder.display(), e);
    } catch (UncheckedIOException e) {
      throw FileErrors.refusal("list " + folder.display(), requireNonNull(e.getCause()));
    }
    if (stray.isPresent()) {
      throw new InvalidArgumentException(
          "The folder %s holds files such as %s, which a new table would not read and a vacuum would delete. Choose an empty folder, or register them with their own format, as in 'tarn table create NAME --format PARQUET --storage_location FOLDER'."
              .formatted(folder.display(), stray.get()));
    }
  }

  /** Whether any file lies below a folder, or that cannot be seen from here. */
  public static boolean mayLieIn(Storage storage, Location folder) {
    try {
      if (!storage.isFolder(folder)) {
        // An object store has no empty folders, but a local one may be another machine's.
        return folder.isLocal() || storage.exists(folder);
      }
      try (Stream<FileEntry> below = storage.walk(folder)) {
        return below.findAny().isPresent();
      }
    } catch (IOException | UncheckedIOException | TarnException e) {
      return true;
    }
  }

  private static Optional<String> firstIn(Storage storage, Location folder, Predicate<String> own)
      throws IOException {
    try (Stream<FileEntry> entries =
        storage.list(folder, name -> !isHidden(name) && !own.test(name))) {
      for (FileEntry entry : entries.toList()) {
        Optional<String> stray =
            entry.isFolder() ? firstIn(storage, entry.location(), own) : Optional.of(entry.name());
        if (stray.isPresent()) {
          return stray;
        }
      }
    }
    return Optional.empty();
  }

  /** A partition's folder may start with an underscore, as its column does. */
  private static boolean isHidden(String name) {
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }
}
