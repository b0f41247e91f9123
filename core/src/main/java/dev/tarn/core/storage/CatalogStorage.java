package dev.tarn.core.storage;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.fileset.FileInfo;
import dev.tarn.storage.Delegate;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Optional;

/** A system that keeps files. Failures are {@link StorageException}s. */
public interface CatalogStorage {
  /** Whether this process can read and write at {@code location}. */
  boolean reaches(Location location);

  /**
   * The one spelling of a location, with links followed as far as it exists, so that two names for
   * one folder compare equal. A location that is not reached comes back as it is.
   */
  Location canonical(Location location);

  /** What a folder holds, in no order; for a file, that file. Empty if nothing is there. */
  Optional<List<FileInfo>> list(Location location);

  /** The text of a small file. Empty if there is no such file. */
  Optional<String> read(Location file);

  /** Writes a small file durably, in place of any of that name. */
  void write(Location file, String text);

  /** Whether there is a file or a folder. */
  boolean exists(Location location);

  /** Creates a folder and those above it, where the system has folders. */
  void createFolder(Location folder);

  /** Deletes a folder and all in it, without following links. A missing folder is no error. */
  void deleteTree(Location location);

  /** Deletes a file. A missing one is no error. */
  void delete(Location file);

  /**
   * What lets others at a folder of an object store. Empty if this process has no credentials for
   * it.
   */
  default Optional<Delegate> delegate(Location folder) {
    return Optional.empty();
  }
}
