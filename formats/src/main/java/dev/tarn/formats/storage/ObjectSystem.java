package dev.tarn.formats.storage;

import java.io.IOException;
import java.nio.file.Path;

/** A file system that takes whole files, as an object store does. */
public interface ObjectSystem {
  /**
   * Makes {@code target} a copy of a local file. It appears whole or not at all.
   *
   * @throws FileAlreadyExistsException if the name is taken, unless {@code overwrite} is set. Of
   *     several writers of one name exactly one succeeds, on a store that passes {@link
   *     #requireExclusiveWrites}
   * @throws UnsettledWriteException if the file may be there all the same
   */
  void upload(Path local, Path target, boolean overwrite) throws IOException;

  /** Refuses a store on which two writers of this file could both succeed. */
  void requireExclusiveWrites(Path file);

  /** Makes a folder exist while nothing is in it, by the marker that Hadoop's clients know. */
  void markFolder(Path folder);

  /** Deletes every file below a folder. */
  void deleteTree(Path folder);
}
