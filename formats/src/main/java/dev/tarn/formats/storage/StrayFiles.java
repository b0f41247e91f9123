package dev.tarn.formats.storage;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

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
  public static void refuse(Path folder, Predicate<String> own) {
    Optional<Path> stray;
    try {
      stray = firstIn(folder, own);
    } catch (IOException e) {
      throw FileErrors.refusal("list " + folder, e);
    }
    if (stray.isPresent()) {
      throw new InvalidArgumentException(
          "The folder %s holds files such as %s, which a new table would not read and a vacuum would delete. Choose an empty folder, or register them with their own format, as in 'tarn table create NAME --format PARQUET --storage_location FOLDER'."
              .formatted(folder, stray.get().getFileName()));
    }
  }

  private static Optional<Path> firstIn(Path folder, Predicate<String> own) throws IOException {
    if (!Files.isDirectory(folder)) {
      return Optional.empty();
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String name = entry.getFileName().toString();
        if (isHidden(name) || own.test(name)) {
          continue;
        }
        Optional<Path> stray =
            Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                ? firstIn(entry, own)
                : Optional.of(entry);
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
