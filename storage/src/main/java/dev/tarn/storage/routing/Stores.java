package dev.tarn.storage.routing;

import dev.tarn.storage.Location;
import dev.tarn.storage.Store;
import dev.tarn.storage.s3.S3Store;
import java.util.List;
import java.util.Optional;

/** The kinds of store that Tarn has, besides the local disk. */
public final class Stores {
  private static final List<Store> ALL = List.of(new S3Store());

  private Stores() {}

  /** Empty for a local location, and for one whose files Tarn has no code to reach. */
  public static Optional<Store> of(Location location) {
    return ALL.stream().filter(store -> store.keeps(location)).findFirst();
  }
}
