package dev.tarn.formats.mirror;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.storage.Location;

/**
 * Refuses a file that a table only points to. The catalog would read it with its own rights, which
 * may exceed the writer's.
 */
public final class ForeignFiles {
  private ForeignFiles() {}

  public static void requireWithin(Location table, Location file) {
    if (!table.contains(file)) {
      throw refusal(file);
    }
  }

  static UnsupportedException refusal(Object file) {
    return new UnsupportedException(
        "its file %s lies outside its folder; copy the table into a folder of its own"
            .formatted(file));
  }
}
