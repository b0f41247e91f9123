package dev.tarn.core;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the store in step with the files of its tables. */
final class TableFiles {
  private static final Logger LOG = LoggerFactory.getLogger(TableFiles.class);

  private final Workspace workspace;
  private final Folders folders;
  private final Map<String, TableFormat> formats = new TreeMap<>();
  private final NameLocks locks = new NameLocks();

  TableFiles(Workspace workspace, Folders folders, List<TableFormat> formats) {
    this.workspace = workspace.as(Caller.FILES);
    this.folders = folders;
    formats.forEach(format -> this.formats.put(format.name(), format));
  }

  Folders folders() {
    return folders;
  }

  /** Held while a table's files are written. */
  NameLocks locks() {
    return locks;
  }

  TableFormat format(String name) {
    TableFormat format = formats.get(name);
    if (format == null) {
      throw new InvalidArgumentException(
          "'%s' is not a table format. Use one of: %s."
              .formatted(name, String.join(", ", formats.keySet())));
    }
    return format;
  }

  /**
   * The table as its files describe it now. A table whose files cannot be read stays as it was last
   * seen: an engine that can read them needs its location, and anyone may want to drop it.
   */
  Node current(Node table) {
    Optional<Body.Table> moved;
    try {
      moved = refresh(table);
    } catch (TarnException e) {
      LOG.warn("{} is shown as it was last seen: {}", table.title(), e.getMessage());
      return table;
    }
    return moved.map(body -> follow(table, body)).orElse(table);
  }

  /** Completes or abandons every create that was cut short after it had reserved its name. */
  void recover() {
    for (Entry entry : workspace.store().inState(Entry.State.RESERVED)) {
      try {
        locks.holding(
            entry.slot(),
            () -> workspace.store().get(entry.id()).filter(entry::equals).map(this::settle));
      } catch (TarnException e) {
        LOG.warn(
            "The unfinished table '{}' keeps its name for now: {}", entry.name(), e.getMessage());
      }
    }
  }

  private Entry settle(Entry entry) {
    Node reserved = workspace.tree().nodeOf(entry);
    Optional<Body.Table> written = refresh(reserved);
    if (written.isPresent()) {
      return workspace.edit(edit -> edit.activate(reserved, written.get())).entry();
    }
    if (entry.body().managed()) {
      entry.body().claims().forEach(claim -> folders.storage().deleteTree(Location.parse(claim)));
    }
    return workspace.edit(edit -> edit.erase(entry));
  }

  private Optional<Body.Table> refresh(Node table) {
    Body.Table body = table.body(Body.Table.class);
    TableDefinition known = body.state().definition();
    return format(known.format())
        .refresh(body.state(), Location.parse(requireNonNull(known.location())))
        .map(body::withState);
  }

  /** Stores what the files say. The answer is right even if that fails, as on a full disk. */
  private Node follow(Node table, Body.Table body) {
    Entry seen = table.entry();
    Node unstored = table.with(seen.with(seen.parent(), seen.name(), seen.audit(), body));
    boolean visible =
        !body.state().definition().equals(table.body(Body.Table.class).state().definition());
    try {
      return workspace.edit(
          edit ->
              edit.reread(seen.id())
                  .filter(
                      stored -> stored.entry().version() == seen.version() && stored.isPresent())
                  .map(
                      stored ->
                          table.with(
                              (visible
                                      ? edit.alter(stored, seen.name(), body)
                                      : edit.note(stored, body))
                                  .entry()))
                  .orElse(unstored));
    } catch (TarnException e) {
      LOG.warn("What the files of {} say could not be stored: {}", table.name(), e.getMessage());
      return unstored;
    }
  }
}
