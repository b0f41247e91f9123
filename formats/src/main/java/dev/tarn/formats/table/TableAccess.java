package dev.tarn.formats.table;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.spi.Commits;
import dev.tarn.api.table.TableInfo;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.StorageServices;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A table, and the ways to its files and its catalog.
 *
 * @param user asks the catalog who is calling
 * @param isFederated asks the catalog
 * @param isPreview whether a server reads it for someone else, and so must bound its work
 * @param remarks hears what the user should know about how the files were read
 */
public record TableAccess(
    TableInfo table,
    Storage storage,
    Commits commits,
    Supplier<String> user,
    BooleanSupplier isFederated,
    boolean isPreview,
    Consumer<String> remarks) {
  public TableAccess withTable(TableInfo table) {
    return new TableAccess(table, storage, commits, user, isFederated, isPreview, remarks);
  }

  public TableAccess withCommits(Commits commits) {
    return new TableAccess(table, storage, commits, user, isFederated, isPreview, remarks);
  }

  /**
   * The table's location.
   *
   * @throws UnsupportedException if it has none, or that is out of reach
   */
  public Location location() {
    String url = table.location();
    if (url == null) {
      throw new UnsupportedException(
          "Table %s has no location, and so no files to read or write."
              .formatted(table.name().display()));
    }
    Location location = Location.parse(url);
    if (!storage.reaches(location)) {
      throw new UnsupportedException(
          "Table %s is at %s. %s"
              .formatted(
                  table.name().display(), url, StorageServices.outOfReach(location).getMessage()));
    }
    return location;
  }
}
