package dev.tarn.core.backups;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Restored;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Subtrees;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.Optional;
import java.util.function.Consumer;

/** Brings tables from a backup in line with their files, which may have moved on since. */
public record RestoredTables(
    Workspace workspace, Formats formats, FileOwnership ownership, CatalogStorage storage) {
  /** Reconciles every table, and reads from each live one. */
  public void check(Consumer<TableInfo> read, Consumer<String> remarks, Consumer<String> failures) {
    new Subtrees(workspace.store())
        .forEach(
            batch ->
                batch.stream()
                    .filter(entry -> entry.body() instanceof TableBody)
                    .forEach(entry -> check(entry, read, remarks, failures)));
  }

  /** Returns a remark if the table is now at a later version than the store knew. */
  Optional<String> reconcile(Entry entry, boolean held) {
    TableBody table = (TableBody) entry.body();
    Restored restored =
        formats
            .table(table.variant())
            .afterRestore(table.state(), table.location(), held && !table.heldBySource());
    if (restored.state().equals(table.state())) {
      return Optional.empty();
    }
    Node node =
        workspace.edit(
            edit ->
                edit.note(
                    edit.reread(entry.id())
                        .filter(stored -> stored.entry().version() == entry.version())
                        .orElseThrow(
                            () -> new ConflictException("It has just changed. Try again.")),
                    table.withState(restored.state())));
    return restored.later()
        ? Optional.of(
            node.title() + " follows its files, which are at a later version than the backup.")
        : Optional.empty();
  }

  private void check(
      Entry entry, Consumer<TableInfo> read, Consumer<String> remarks, Consumer<String> failures) {
    Node node = workspace.tree().nodeOf(entry);
    boolean live = entry.state() == Entry.State.LIVE && node.isPresent();
    Location location = node.body(TableBody.class).location();
    try {
      if (!storage.reaches(location)) {
        return;
      }

      reconcile(entry, !ownership.isBorrowed(entry.body()) && !ownership.isTakenOver(location))
          .ifPresent(remarks);
      if (live) {
        Node current = workspace.tree().nodeOf(workspace.store().get(entry.id()).orElseThrow());
        read.accept(current.asTable());
      }
    } catch (UnsupportedException | NotInUseException e) {
      // Tarn could not read it before the backup either.
    } catch (TarnException e) {
      if (live) {
        failures.accept("%s does not open. %s".formatted(node.title(), e.getMessage()));
      }
    }
  }
}
