package dev.tarn.core.trash;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.activity.FileFate;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Removal;
import dev.tarn.core.objects.FolderClaims;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Subtrees;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.StoreReader;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.ViewBody;
import dev.tarn.storage.Location;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** When a dropped object is purged, and which of its files then go. This reads only the store. */
public record PurgePolicy(Formats formats, FileOwnership ownership, CatalogStorage storage) {
  static final Duration RETENTION = Duration.ofDays(7);

  /** What is to be purged now without anyone asking, beginning with what is half purged. */
  List<Entry> due(StoreReader store, Instant now) {
    Instant cutoff = now.minus(RETENTION);
    List<Entry> dropped = store.inState(Entry.State.DROPPED);
    Set<UUID> kept = keptUntilAsked(store, dropped);
    List<Entry> due = new ArrayList<>(store.inState(Entry.State.PURGING));
    Stream.concat(dropped.stream(), store.inState(Entry.State.STAGED).stream())
        .filter(entry -> !entry.since().isAfter(cutoff) && !kept.contains(entry.id()))
        .filter(entry -> !awaitsTakeover(store, entry))
        .forEach(due::add);
    return due;
  }

  /**
   * The ids of those dropped objects that only a purge by hand removes: a managed table whose files
   * outlive its drop, and all above it. Its files are Tarn's, so they must not fall off the record.
   */
  Set<UUID> keptUntilAsked(StoreReader store, List<Entry> dropped) {
    Tree tree = new Tree(store);
    return dropped.stream()
        .filter(
            entry ->
                entry.body() instanceof TableBody table
                    && table.removal() == Removal.DROP
                    && formats.table(table.variant()).outlivesDrop()
                    && fate(store, entry) == FileFate.DELETED)
        .flatMap(entry -> tree.nodeOf(entry).upwards())
        .map(Node::id)
        .collect(Collectors.toSet());
  }

  /** What a purge would do with an object's files. */
  FileFate fate(StoreReader store, Entry entry) {
    List<String> claims = entry.body().claims();
    return switch (entry.kind()) {
      case METALAKE, CATALOG, SCHEMA, MODEL ->
          entry.body() instanceof CatalogBody catalog
                  && !catalog.provider().equals(CatalogDefinition.NATIVE)
              ? FileFate.NONE
              : FileFate.MANAGED_DELETED;
      case TABLE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          claims.isEmpty() || entry.body() instanceof ViewBody
              ? FileFate.NONE
              : fate(store, entry, Location.parse(claims.get(claims.size() - 1)));
    };
  }

  /** What a purge would do with the files in one of an object's folders. */
  FileFate fate(StoreReader store, Entry entry, Location folder) {
    Body body = entry.body();
    if (!FolderClaims.mayLoseFiles(body)) {
      return FileFate.EXTERNAL;
    }
    if (FileOwnership.isBorrowed(store, folder)) {
      return FileFate.BORROWED;
    }
    if (body instanceof TableBody table
        && formats.table(table.variant()).protectsFiles(table.state())) {
      return FileFate.PROTECTED;
    }
    if (FolderClaims.isShared(store, entry.id(), folder)) {
      return FileFate.SHARED;
    }
    return storage.reaches(folder) ? FileFate.DELETED : FileFate.OUT_OF_REACH;
  }

  /** To purge such an object now would leave its files off the record after a takeover. */
  private boolean awaitsTakeover(StoreReader store, Entry dropped) {

    return ownership.self().borrows()
        && new Subtrees(store)
            .anyWithin(
                dropped,
                entry ->
                    FolderClaims.mayLoseFiles(entry.body()) && ownership.isBorrowed(entry.body()));
  }
}
