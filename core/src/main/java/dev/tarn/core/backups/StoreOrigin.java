package dev.tarn.core.backups;

import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.objects.Subtrees;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.body.SelfBody;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How a store came to be where it is opened, if it was not there the last time.
 *
 * @param from the data folder that it was in; null if that is not known
 */
record StoreOrigin(Way way, @Nullable Home from) {
  /** The ways for a store to travel. */
  enum Way {
    /** With its data folder. It is still the only one. */
    MOVED,
    /** By any means but Tarn's own, so the original may live on. */
    COPIED,
    /** Through a backup, so the original may live on. */
    RESTORED
  }

  /** Empty if the store is the one that it was, in the place where it was. */
  static Optional<StoreOrigin> of(Store store, CatalogStorage storage, Home here) {
    SelfBody self = store.find(FileOwnership.SELF).map(row -> (SelfBody) row.body()).orElse(null);
    if (self == null) {
      // Format 1 kept no record. A warehouse that is merely elsewhere shows neither of these signs.
      return formerHome(
              store,
              here,
              (from, folder) ->
                  storage.exists(from.storeFile())
                      || folder
                          .rebase(from.folder(), here.folder())
                          .filter(moved -> !storage.canonical(moved).equals(folder))
                          .filter(storage::exists)
                          .isPresent())
          .map(from -> new StoreOrigin(Way.COPIED, from));
    }
    Home from =
        self.folder() == null
            ? formerHome(store, here, (home, folder) -> true).orElse(null)
            : new Home(Location.parse(self.folder()));
    if (!self.fingerprint().equals(store.fingerprint())) {
      return Optional.of(
          new StoreOrigin(self.fingerprint().isEmpty() ? Way.RESTORED : Way.COPIED, from));
    }
    if (from == null || from.equals(here)) {
      return Optional.empty();
    }
    if (!store.peers().exist()) {
      // A snapshot or a clone of a file system keeps the inodes, and so the fingerprint.
      return Optional.of(
          new StoreOrigin(storage.exists(from.storeFile()) ? Way.COPIED : Way.MOVED, from));
    }
    // Each node of a cluster has a folder of its own, so another folder alone is no move.
    return storage.exists(here.warehouse()) && !storage.exists(from.warehouse())
        ? Optional.of(new StoreOrigin(Way.MOVED, from))
        : Optional.empty();
  }

  /** Whether there may be another store with the same objects. */
  boolean isCopy() {
    return way != Way.MOVED;
  }

  /** Works out the data folder from the first managed folder that lies in another's warehouse. */
  private static Optional<Home> formerHome(
      Store store, Home here, BiPredicate<Home, Location> confirms) {
    List<Home> found = new ArrayList<>();
    new Subtrees(store)
        .forEach(
            batch ->
                batch.stream()
                    .filter(entry -> found.isEmpty() && entry.body().managed())
                    .flatMap(entry -> entry.body().claims().stream())
                    .map(Location::parse)
                    .flatMap(
                        folder ->
                            Home.around(folder)
                                .filter(home -> !home.equals(here) && confirms.test(home, folder))
                                .stream())
                    .findFirst()
                    .ifPresent(found::add));
    return found.stream().findFirst();
  }
}
