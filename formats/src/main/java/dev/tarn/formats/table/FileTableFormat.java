package dev.tarn.formats.table;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.type.Type;
import java.util.Map;

/** A format whose rows Tarn can read. {@link java.util.ServiceLoader} finds them all. */
public interface FileTableFormat {
  /** Whether it is the format of that name, in lower case. */
  boolean isFor(String format);

  /**
   * Opens a table. No file is read yet.
   *
   * @throws UnsupportedException if the table has no rows that Tarn can reach
   */
  FileTable open(TableAccess access);

  /**
   * The type itself, or if a table with these properties cannot hold it the nearest that it can.
   */
  default Type nearest(Type primitive, Map<String, String> properties) {
    return primitive;
  }
}
