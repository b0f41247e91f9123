package dev.tarn.formats.rows;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.storage.Location;
import java.nio.file.Path;

/** Finds a table's files on this machine. */
public final class LocalTables {
  private LocalTables() {}

  /**
   * The table's location.
   *
   * @throws UnsupportedException if it is not local
   */
  public static Path pathOf(TableInfo table) {
    String url = table.location();
    Location location = url == null ? null : Location.parse(url);
    if (location == null || !location.isLocal()) {
      throw new UnsupportedException(
          "Table %s is at %s, and Tarn reads and writes the rows of local tables only."
              .formatted(table.name().display(), requireNonNullElse(url, "no location")));
    }
    return location.toPath();
  }
}
