package dev.tarn.core;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.storage.Location;
import dev.tarn.core.storage.Storage;
import dev.tarn.core.store.Entry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes what has been dropped for longer than it is kept. An object is first condemned in the
 * store, then its managed files go, then its row, children before parents. So a purge that is cut
 * short anywhere leaves nothing restorable without its files, and the next one goes on from there.
 */
final class Purge {
  private static final Logger LOG = LoggerFactory.getLogger(Purge.class);
  private static final Duration RETENTION = Duration.ofDays(7);
  private static final int BATCH = 200;

  private final Workspace workspace;
  private final Storage storage;

  Purge(Workspace workspace, Storage storage) {
    this.workspace = workspace;
    this.storage = storage;
  }

  /** Purges until nothing is due, or until {@code stop} says so after a batch. */
  void run(BooleanSupplier stop) {
    Instant cutoff = workspace.clock().instant().minus(RETENTION);
    List<Entry> due = new ArrayList<>(workspace.store().inState(Entry.State.PURGING));
    workspace.store().inState(Entry.State.DROPPED).stream()
        .filter(entry -> !entry.since().isAfter(cutoff))
        .forEach(due::add);
    for (Entry entry : due) {
      try {
        condemn(entry).ifPresent(root -> remove(List.of(root), stop));
      } catch (TarnException e) {
        LOG.warn(
            "The dropped {} '{}' is not purged yet: {}",
            entry.kind().noun(),
            entry.name(),
            e.getMessage());
      }
      if (stop.getAsBoolean()) {
        return;
      }
    }
  }

  /** Finds nothing if the object was restored, or went with its parent, since it was listed. */
  private Optional<Entry> condemn(Entry listed) {
    return workspace.edit(
        edit ->
            edit.reread(listed.id())
                .filter(node -> node.entry().version() == listed.version())
                .map(
                    node -> node.entry().state() == Entry.State.PURGING ? node : edit.condemn(node))
                .map(Node::entry));
  }

  /** Removes objects with all that is under them, and returns whether it got to the end. */
  private boolean remove(List<Entry> entries, BooleanSupplier stop) {
    for (Entry entry : entries) {
      for (List<Entry> batch = childrenOf(entry); !batch.isEmpty(); batch = childrenOf(entry)) {
        if (!remove(batch, stop) || stop.getAsBoolean()) {
          return false;
        }
      }
    }
    workspace
        .edit(edit -> entries.stream().flatMap(entry -> deletableFolders(edit, entry)).toList())
        .forEach(storage::deleteTree);
    workspace.edit(edit -> entries.stream().map(edit::erase).toList());
    return true;
  }

  private List<Entry> childrenOf(Entry parent) {
    return workspace.store().children(parent.id(), EnumSet.allOf(Entry.State.class), BATCH);
  }

  private Stream<Location> deletableFolders(Edit edit, Entry entry) {
    return entry.body().claims().stream()
        .map(Location::parse)
        .filter(
            folder -> storage.reaches(folder) && Claims.isDeletable(edit.store(), entry, folder));
  }
}
