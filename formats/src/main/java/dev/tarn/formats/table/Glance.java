package dev.tarn.formats.table;

import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.routing.BoundedStorage;

/** What the catalog's own process may read of a table to tell its size. */
public final class Glance {
  private static final long MAX_BYTES = 16L << 20;

  private Glance() {}

  public static Storage at(Storage storage, Location table) {
    return new BoundedStorage(storage, table, /* confined= */ true, MAX_BYTES);
  }
}
