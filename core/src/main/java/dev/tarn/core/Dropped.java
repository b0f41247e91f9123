package dev.tarn.core;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.core.store.Entry;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The objects that have been dropped and can still be restored. */
public final class Dropped {
  private final Workspace workspace;

  /** A dropped object, under the name that it would have if it were restored now. */
  public record Item(UUID id, ObjectKind kind, Name name, Instant droppedAt) {}

  Dropped(Workspace workspace) {
    this.workspace = workspace;
  }

  /** What can be restored now, oldest drop first. */
  public List<Item> list() {
    return workspace.store().inState(Entry.State.DROPPED).stream()
        .map(workspace.tree()::nodeOf)
        .filter(node -> node.parent() == null || node.parent().isPresent())
        .map(node -> new Item(node.id(), node.entry().kind(), node.name(), node.entry().since()))
        .toList();
  }

  /**
   * Brings an object back with all that it held when it was dropped, and returns its full name.
   *
   * @param newName null for the name that it had
   */
  public Name restore(UUID id, @Nullable String newName) {
    return workspace.edit(
        edit -> {
          Node dropped =
              edit.reread(id)
                  .filter(
                      node ->
                          node.entry().state() == Entry.State.DROPPED
                              && !node.isWithin(Entry.State.PURGING))
                  .orElseThrow(
                      () ->
                          new InvalidArgumentException(
                              "Nothing that can be restored has the id " + id + "."));
          Node parent = dropped.parent();
          if (parent != null && !parent.isPresent()) {
            throw new NotFoundException(
                parent.entry().kind(),
                parent.name(),
                parent.title() + " has been dropped too. Restore it first.");
          }
          dropped.upwards().skip(1).forEach(Tree::inUse);
          return edit.restore(dropped, requireNonNullElse(newName, dropped.entry().name())).name();
        });
  }
}
