package dev.tarn.storage;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a store says of a file or a folder.
 *
 * @param parent the folder that it lies in
 * @param name as the store has it, which may be more than a location can spell
 * @param size in bytes; 0 for a folder
 * @param identity from {@link Storage#stat} of a folder, something whose text changes if the folder
 *     is made anew
 */
public record FileEntry(
    Location parent,
    String name,
    Kind kind,
    long size,
    Instant modified,
    @Nullable Object identity) {
  public enum Kind {
    FILE,
    FOLDER,
    LINK,
    /** A pipe or a device. */
    OTHER
  }

  public Location location() {
    return parent.resolve(name);
  }

  public boolean isFile() {
    return kind == Kind.FILE;
  }

  public boolean isFolder() {
    return kind == Kind.FOLDER;
  }
}
