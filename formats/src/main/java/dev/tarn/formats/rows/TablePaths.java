package dev.tarn.formats.rows;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.Stores;

/** Finds a table's files. */
public final class TablePaths {
  private TablePaths() {}

  /**
   * The table's location.
   *
   * @throws UnsupportedException if it has none, or that is out of reach
   */
  public static Location of(TableInfo table, Storage storage) {
    String url = table.location();
    if (url == null) {
      throw new UnsupportedException(
          "Table "
              + table.name().display()
              + " has no location, and so no files to read or write.");
    }
    Location location = Location.parse(url);
    if (!storage.reaches(location)) {
      throw new UnsupportedException(
          "Table %s is at %s. %s"
              .formatted(table.name().display(), url, Stores.outOfReach(location).getMessage()));
    }
    return location;
  }
}
