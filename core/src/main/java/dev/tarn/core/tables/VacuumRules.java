package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.spi.Vacuums.Release;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.body.TableBody;
import java.util.List;
import java.util.UUID;

/** What the catalog tells a vacuum, which runs elsewhere and sees one table only. */
public record VacuumRules(
    Workspace workspace,
    Guard guard,
    Formats formats,
    FileOwnership ownership,
    MirrorFolders mirrorFolders)
    implements Vacuums {
  @Override
  public Holds holds(Name name, UUID id, boolean dryRun) {
    guard.requireFiles(ObjectKind.TABLE, name, AccessMode.READ);
    if (workspace.tree().isFederated(name)) {
      return new Holds(
          "It is in a federated catalog, where Tarn cannot know what else needs its files. Clean it up through its source.",
          List.of());
    }
    Node table = find(name, id, AccessMode.READ);
    TableBody body = table.body(TableBody.class);
    try {
      ownership.requireNotBorrowed(body);
      ownership.requireNotTakenOver(body);
    } catch (ForbiddenException e) {
      return new Holds(e.getMessage(), List.of());
    }
    return new Holds(
        null,
        new SharedFiles(
                workspace, formats, mirrorFolders.folders().storage()::canonical, table, dryRun)
            .needed());
  }

  @Override
  public long releaseMirror(Name name, UUID id, Release release) {
    Node table = find(name, id, release.dryRun() ? AccessMode.READ : AccessMode.READ_WRITE);
    if (release.age().isNegative()) {
      throw new InvalidArgumentException("A vacuum's age cannot be negative.");
    }
    return formats
        .mirrorOf(table.entry().body().variant())
        .map(mirror -> mirror.release(table.asTable(), mirrorFolders.of(table.entry()), release))
        .orElse(release.oldestKept());
  }

  @Override
  public void report(Name name, UUID id, FileTotals before, FileTotals after) {
    Node table = find(name, id, AccessMode.READ_WRITE);
    List<Difference> differences =
        List.of(
            new Difference("files", Long.toString(before.files()), Long.toString(after.files())),
            new Difference("bytes", Long.toString(before.bytes()), Long.toString(after.bytes())));
    workspace.edit(
        edit -> {
          edit.changeLog().vacuumed(edit.tree().byId(ObjectKind.TABLE, id), differences);
          return table;
        });
  }

  private Node find(Name name, UUID id, AccessMode mode) {
    guard.requireFiles(ObjectKind.TABLE, name, mode);
    Node table = workspace.tree().member(ObjectKind.TABLE, name);
    if (!table.id().equals(id)) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          name,
          table.title() + " was dropped, and its name is now another table's.");
    }
    return table;
  }
}
