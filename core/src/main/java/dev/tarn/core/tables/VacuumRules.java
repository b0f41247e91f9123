package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Difference;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.maintenance.FileTotals;
import dev.tarn.api.spi.Vacuums;
import dev.tarn.api.spi.Vacuums.Release;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.core.access.Guard;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.FolderClaims;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** What the catalog tells a vacuum, which runs elsewhere and sees one table only. */
public record VacuumRules(
    Workspace workspace,
    Guard guard,
    Formats formats,
    FileOwnership ownership,
    MirrorFolders mirrorFolders)
    implements Vacuums {
  @Override
  public Holds holds(Name name, UUID id) {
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
    return new Holds(null, neededByOthers(table));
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

  /**
   * Two indexes give the only objects that have to be opened: those whose folders overlap the
   * table's, as a dropped one's may, and the tables that reach outside their own.
   */
  private List<String> neededByOthers(Node table) {
    TableBody body = table.body(TableBody.class);
    UnaryOperator<Location> canonical = mirrorFolders.folders().storage()::canonical;
    Location folder = canonical.apply(body.location());
    Set<String> paths = new TreeSet<>();
    Consumer<Location> keep =
        named -> {
          Location path = canonical.apply(named);
          if (folder.contains(path) || path.contains(folder)) {
            paths.add(path.toLiteral());
          }
        };
    Map<UUID, Entry> others = new HashMap<>();
    FolderClaims.holders(workspace.store(), folder).forEach(each -> others.put(each.id(), each));
    workspace
        .store()
        .referring(TableBody.REACHING_OUT)
        .forEach(each -> others.put(each.id(), each));
    others.remove(table.id());
    for (Entry entry : others.values()) {
      Node other = workspace.tree().nodeOf(entry);
      if (other.isWithin(Entry.State.PURGING)) {
        continue;
      }
      if (!(entry.body() instanceof TableBody otherTable)) {
        entry.body().claims().stream().map(Location::parse).forEach(keep);
      } else if (!isSameLog(body, otherTable, canonical)) {
        visit(other, keep);
      }
    }
    return List.copyOf(paths);
  }

  /** A format that the store has no pointer into keeps one table in a folder, under any name. */
  private boolean isSameLog(TableBody one, TableBody other, UnaryOperator<Location> canonical) {
    return one.variant().equals(other.variant())
        && canonical.apply(one.location()).equals(canonical.apply(other.location()))
        && formats.table(other.variant()).files(other.state()).isEmpty();
  }

  private void visit(Node other, Consumer<Location> keep) {
    TableBody body = other.body(TableBody.class);
    try {
      formats.table(body.variant()).visitNeeded(body.state(), body.location(), keep);
    } catch (TarnException e) {
      // The object may be one that the caller must not learn of.
      throw new StorageException(
          workspace.caller().administrator()
              ? "%s may name some of its files, and cannot be read; repair or purge that table (%s)"
                  .formatted(other.ref(), e.getMessage())
              : "another table may name some of its files, and cannot be read; an administrator's dry run tells which",
          e);
    }
  }
}
