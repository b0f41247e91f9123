package dev.tarn.core;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.Removal;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import java.util.List;
import java.util.UUID;

/** Who may use which folder. Only an answer given inside a transaction holds. */
final class Claims {
  private Claims() {}

  /** Checks that no other object occupies the folders of {@code body}, or one above or inside. */
  static void requireFree(StoreReader store, Caller caller, UUID self, Body body) {
    for (String claim : body.claims()) {
      for (Node other : others(store, self, Location.parse(claim))) {
        if (other.isPresent()
            && !(isExternalFileset(body) && isExternalFileset(other.entry().body()))) {
          throw new InvalidArgumentException(
              "The location %s overlaps that of %s. Choose another location, or drop that %s."
                  .formatted(
                      claim,
                      // The object may be one that the caller must not learn of.
                      caller.administrator()
                          ? other.ref()
                          : "an existing " + other.entry().kind().noun(),
                      other.entry().kind().noun()));
        }
        if (mayLoseFiles(other.entry().body()) && other.isWithin(Entry.State.PURGING)) {
          throw new InvalidArgumentException(
              "The location %s overlaps the files of a dropped %s, which are being deleted. Choose another location."
                  .formatted(claim, other.entry().kind().noun()));
        }
      }
    }
  }

  /**
   * Whether a condemned object's files in a folder may be deleted: not if anything else was ever
   * given a location there and is still on record, for that is somebody's external data.
   */
  static boolean isDeletable(StoreReader store, Entry owner, Location folder) {
    return mayLoseFiles(owner.body()) && others(store, owner.id(), folder).isEmpty();
  }

  /** These only name folders, and so may share them. */
  private static boolean isExternalFileset(Body body) {
    return body instanceof Body.Fileset && !body.managed();
  }

  private static boolean mayLoseFiles(Body body) {
    return body.managed() || (body instanceof Body.Table table && table.removal() == Removal.PURGE);
  }

  private static List<Node> others(StoreReader store, UUID self, Location location) {
    Tree tree = new Tree(store);
    return store.overlapping(location).stream()
        .filter(entry -> !entry.id().equals(self))
        .map(tree::nodeOf)
        .toList();
  }
}
