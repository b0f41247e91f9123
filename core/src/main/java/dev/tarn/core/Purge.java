package dev.tarn.core;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.format.Removal;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.storage.Location;
import dev.tarn.core.storage.Storage;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Slot;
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
 * Deletes what has been dropped, or staged and not created, for longer than it is kept. An object
 * is first condemned in the store, then its managed files go, then its row, children before
 * parents. So a purge that is cut short anywhere leaves nothing restorable without its files, and
 * the next one goes on from there.
 */
final class Purge {
  private static final Logger LOG = LoggerFactory.getLogger(Purge.class);
  static final Duration RETENTION = Duration.ofDays(7);
  private static final int BATCH = 200;

  private final Workspace workspace;
  private final Storage storage;
  private final Formats formats;
  private final NameLocks locks;

  private final Folders folders;

  Purge(Workspace workspace, Estate estate) {
    this.folders = estate.folders();
    this.workspace = workspace;
    this.storage = estate.folders().storage();
    this.formats = estate.formats();
    this.locks = estate.locks();
  }

  /** Purges until nothing is due, or until {@code stop} says so after a batch. */
  void run(BooleanSupplier stop) {
    Instant cutoff = workspace.clock().instant().minus(RETENTION);
    List<Entry> due = new ArrayList<>(workspace.store().inState(Entry.State.PURGING));
    Stream.of(Entry.State.DROPPED, Entry.State.STAGED)
        .flatMap(state -> workspace.store().inState(state).stream())
        .filter(entry -> !entry.since().isAfter(cutoff))
        .forEach(due::add);
    for (Entry entry : due) {
      try {
        purge(entry, stop);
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

  /**
   * Purges one object, on one node, unless it has changed since it was listed. Returns whether it
   * is gone.
   */
  boolean purge(Entry listed, BooleanSupplier stop) {
    return locks.holding(
        List.of(new Slot(listed.id(), "purge", "")),
        () -> condemn(listed).map(root -> remove(List.of(root), stop)).orElse(false));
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
        .edit(edit -> entries.stream().map(entry -> remains(edit, entry)).toList())
        .forEach(this::delete);
    entries.forEach(this::deleteMirror);
    workspace.edit(edit -> entries.stream().map(edit::erase).toList());
    return true;
  }

  private List<Entry> childrenOf(Entry parent) {
    return workspace
        .store()
        .children(
            parent.id(), EnumSet.allOf(ObjectKind.class), EnumSet.allOf(Entry.State.class), BATCH);
  }

  /** An object, and those of its folders in which nothing else has a stake. */
  private record Remains(Body body, List<Location> folders) {}

  private Remains remains(Edit edit, Entry entry) {
    return new Remains(
        entry.body(),
        entry.body().claims().stream()
            .map(Location::parse)
            .filter(
                folder ->
                    storage.reaches(folder) && Claims.isDeletable(edit.store(), entry, folder))
            .toList());
  }

  private void delete(Remains remains) {
    if (remains.folders().isEmpty()) {
      return;
    }
    if (remains.body() instanceof Body.Table table) {
      TableFormat format = formats.table(table.variant());
      if (format.keepsFiles(table.state(), requireNonNullElse(table.removal(), Removal.CASCADE))) {
        return;
      }
      if (!table.managed()) {
        format
            .files(table.state())
            .ifPresent(files -> files.accept(file -> deleteIfWithin(remains.folders(), file)));
        return;
      }
    }
    remains.folders().forEach(storage::deleteTree);
  }

  private void deleteMirror(Entry entry) {
    if (entry.body() instanceof Body.Table table && formats.isMirrored(table.variant())) {
      Location folder = folders.mirror(entry.id(), table.location());
      if (storage.reaches(folder)) {
        storage.deleteTree(folder);
      }
    }
  }

  /** A table may name files that it was only lent, anywhere. */
  private void deleteIfWithin(List<Location> folders, Location file) {
    Location canonical = storage.canonical(file);
    if (folders.stream().anyMatch(folder -> folder.contains(canonical))) {
      storage.delete(file);
    }
  }
}
