package dev.tarn.core.storage;

import dev.tarn.api.error.StorageException;

/** A system that keeps files. Failures are {@link StorageException}s. */
public interface Storage {
  /** Whether this process can read and write at {@code location}. */
  boolean reaches(Location location);

  /**
   * The one spelling of a location, with links followed as far as it exists, so that two names for
   * one folder compare equal. A location that is not reached comes back as it is.
   */
  Location canonical(Location location);

  /** Deletes a folder and all in it, without following links. A missing folder is no error. */
  void deleteTree(Location location);

  /** Deletes a file. A missing one is no error. */
  void delete(Location file);
}
