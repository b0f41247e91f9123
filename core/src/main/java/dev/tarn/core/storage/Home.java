package dev.tarn.core.storage;

import dev.tarn.storage.Location;
import java.util.Optional;

/** A data folder, with what Tarn keeps in it unless it is told of other places. */
public record Home(Location folder) {
  private static final String WAREHOUSE = "warehouse";

  /** The data folder whose warehouse a location would lie in, going by its spelling alone. */
  public static Optional<Home> around(Location location) {
    int end = location.toLiteral().lastIndexOf("/" + WAREHOUSE + "/");
    return location.isLocal() && end >= 0
        ? Optional.of(new Home(Location.parseLiteral(location.toLiteral().substring(0, end + 1))))
        : Optional.empty();
  }

  public Location storeFile() {
    return folder.resolve("tarn.db");
  }

  public Location warehouse() {
    return folder.resolve(WAREHOUSE);
  }
}
