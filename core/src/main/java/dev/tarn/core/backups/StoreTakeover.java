package dev.tarn.core.backups;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.activity.Takeover;
import dev.tarn.api.error.TarnException;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.files.TakeoverMarks;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Subtrees;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.body.SelfBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Makes a store the holder of all its objects' files. Each folder in which a store deletes files or
 * decides commits gets a mark, so that the former holder, should it still run, stops doing so.
 */
public final class StoreTakeover {
  private static final int BATCH = 200;

  private final Workspace workspace;
  private final RestoredTables restored;
  private final FileOwnership ownership;
  private final NameLocks locks;
  private final MirrorFolders mirrorFolders;
  private final CatalogStorage storage;
  private final List<String> remarks = new ArrayList<>();

  /** By the id of the object, which also names its loan. */
  private final Map<String, String> failures = new LinkedHashMap<>();

  private long gained;

  public StoreTakeover(
      Workspace workspace,
      RestoredTables restored,
      FileOwnership ownership,
      NameLocks locks,
      MirrorFolders mirrorFolders,
      CatalogStorage storage) {
    this.workspace = workspace;
    this.restored = restored;
    this.ownership = ownership;
    this.locks = locks;
    this.mirrorFolders = mirrorFolders;
    this.storage = storage;
  }

  public Takeover run() {
    return locks.holding(
        List.of(FileOwnership.SELF),
        () -> {
          new Subtrees(workspace.store()).forEach(batch -> batch.forEach(this::take));
          endLoans();
          return new Takeover(gained, remarks, List.copyOf(failures.values()));
        });
  }

  private void take(Entry entry) {
    boolean borrowed = FileOwnership.loanOf(workspace.store(), entry.id()).isPresent();
    try {
      List<Location> folders =
          entry.body().claims().stream()
              .map(Location::parse)
              .filter(
                  folder -> storage.reaches(folder) && (borrowed || ownership.isTakenOver(folder)))
              .toList();
      if (ownership.isMarkedOnTakeover(entry.body())) {
        folders.stream().filter(storage::exists).forEach(this::mark);
      }
      if (entry.body() instanceof TableBody && !folders.isEmpty()) {
        if (borrowed) {
          mirrorFolders.delete(entry);
        }
        restored.reconcile(entry, true).ifPresent(remarks::add);
      }
      gained += borrowed || !folders.isEmpty() ? 1 : 0;
    } catch (TarnException e) {
      failures.put(
          entry.id().toString(),
          "%s is not taken over: %s"
              .formatted(workspace.tree().nodeOf(entry).title(), e.getMessage()));
    }
  }

  private void mark(Location folder) {
    storage.write(folder.resolve(TakeoverMarks.NAME), ownership.self().id() + "\n");
  }

  /** Those of objects that have been purged end too. */
  private void endLoans() {
    Store store = workspace.store();
    UUID parent = store.find(FileOwnership.SELF).orElseThrow().id();
    for (List<Entry> loans = store.list(parent, ObjectKind.STORE, "", BATCH);
        !loans.isEmpty();
        loans = store.list(parent, ObjectKind.STORE, loans.get(loans.size() - 1).name(), BATCH)) {
      List<Entry> ended =
          loans.stream().filter(loan -> !failures.containsKey(loan.name())).toList();
      workspace.edit(edit -> ended.stream().map(edit::erase).toList());
    }
    SelfBody self = ownership.self();
    workspace.edit(
        edit -> FileOwnership.setSelf(edit, self.id(), self.fingerprint(), self.folder()));
  }
}
