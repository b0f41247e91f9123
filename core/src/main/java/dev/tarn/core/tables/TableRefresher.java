package dev.tarn.core.tables;

import dev.tarn.api.error.TarnException;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Reminders;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the store in step with the files of its tables, which others write too. */
public final class TableRefresher {
  private static final Logger LOG = LoggerFactory.getLogger(TableRefresher.class);

  private final Workspace workspace;
  private final Formats formats;

  public TableRefresher(Workspace workspace, Formats formats) {
    this.workspace = workspace;
    this.formats = formats;
  }

  /**
   * The table as its files describe it now. A table whose files cannot be read stays as it was last
   * seen: an engine that can read them needs its location, and anyone may want to drop it.
   */
  Node currentIfReadable(Node table) {
    try {
      return current(table);
    } catch (TarnException e) {
      LOG.warn("{} is shown as it was last seen: {}", table.title(), e.getMessage());
      return table;
    }
  }

  /** The table as its files describe it now. */
  Node current(Node table) {

    return refresh(table.body(TableBody.class)).map(body -> follow(table, body)).orElse(table);
  }

  /** What the files say, if that is news. */
  Optional<TableBody> refresh(TableBody body) {
    repair(body);
    return formats.watch(body.state(), body.location()).refresh().map(body::withState);
  }

  /** Borrowed files are for the store that holds them to repair. */
  void repair(TableBody body) {
    formats
        .watch(body.state(), body.location())
        .repair()
        .filter(work -> !body.heldBySource())
        .filter(
            work ->
                body.claims().stream()
                    .noneMatch(
                        claim ->
                            FileOwnership.isBorrowed(workspace.store(), Location.parse(claim))))
        .ifPresent(Runnable::run);
  }

  /** Stores what the files say. The answer is right even if that fails, as on a full disk. */
  private Node follow(Node table, TableBody body) {
    Entry seen = table.entry();
    Node unstored = table.with(seen.with(seen.parent(), seen.name(), seen.audit(), body));
    boolean visible =
        !body.state().definition().equals(table.body(TableBody.class).state().definition());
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
                                      : noteCommit(edit, stored, body))
                                  .entry()))
                  .orElse(unstored));
    } catch (TarnException e) {
      LOG.warn("What the files of {} say could not be stored: {}", table.name(), e.getMessage());
      return unstored;
    }
  }

  /** Nobody knows who made the commit, so it is not logged, and the scheduler is told directly. */
  private static Node noteCommit(Edit edit, Node table, TableBody body) {
    if (Reminders.cursor(edit.tree()).isPresent()) {
      new Reminders(edit).committed(table.id());
    }
    return edit.note(table, body);
  }
}
