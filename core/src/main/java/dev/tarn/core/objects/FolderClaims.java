package dev.tarn.core.objects;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.Removal;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.FilesetBody;
import dev.tarn.core.store.body.LoanBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.UUID;

/** Who may use which folder. Only an answer given inside a transaction holds. */
public final class FolderClaims {
  private FolderClaims() {}

  /** Checks that no other object occupies the folders of {@code body}, or one above or inside. */
  public static void requireFree(StoreReader store, Caller caller, UUID self, Body body) {
    if (body instanceof LoanBody) {
      return;
    }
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

  /** Whether anything else was ever given a location at, above or in a folder, and is on record. */
  public static boolean isShared(StoreReader store, UUID self, Location folder) {
    return !others(store, self, folder).isEmpty();
  }

  /** The objects in any state that claim a location, one above it or one inside it. */
  public static List<Entry> holders(StoreReader store, Location location) {
    return store.overlapping(location).stream()
        .filter(entry -> !(entry.body() instanceof LoanBody))
        .toList();
  }

  /** These only name folders, and so may share them. */
  private static boolean isExternalFileset(Body body) {
    return body instanceof FilesetBody && !body.managed();
  }

  public static boolean mayLoseFiles(Body body) {
    return body.managed() || (body instanceof TableBody table && table.removal() == Removal.PURGE);
  }

  private static List<Node> others(StoreReader store, UUID self, Location location) {
    Tree tree = new Tree(store);
    return holders(store, location).stream()
        .filter(entry -> !entry.id().equals(self))
        .map(tree::nodeOf)
        .toList();
  }
}
