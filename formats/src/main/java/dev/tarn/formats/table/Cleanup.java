package dev.tarn.formats.table;

import dev.tarn.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;

/** What a vacuum needs of a format: which versions expire, and which files each version needs. */
public interface Cleanup {
  /** The way to the table's files. */
  Storage storage();

  /** How long the table itself promises to keep a replaced version. */
  Duration retention();

  /**
   * Commits a version with the same rows, whose metadata says nothing of the files that earlier
   * ones removed, unless the current version is such. Their statistics hold deleted values.
   */
  void forgetRemovedFiles() throws IOException;

  /** Works out what expires. Nothing is changed yet. */
  Expiry plan(Retention retention) throws IOException;

  /** Reads the table anew, and marks what all the versions that it has now need. */
  void markNeeded(FileMarks marks) throws IOException;

  /**
   * Whether a file that no version names is litter. The formats keep some files that way.
   *
   * @param path relative to the table's folder
   */
  boolean isLitter(String path);

  /** Whether a path leads through a name that Hadoop's programs pass over. */
  static boolean isHidden(String path) {
    return Stream.of(path.split("/", -1))
        .anyMatch(name -> name.startsWith(".") || (name.startsWith("_") && !name.contains("=")));
  }
}
