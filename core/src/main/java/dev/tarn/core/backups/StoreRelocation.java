package dev.tarn.core.backups;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.job.JobState;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.TakeoverMarks;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.FolderClaims;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Subtrees;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.Store;
import dev.tarn.core.store.StoredPartition;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.JobBody;
import dev.tarn.core.store.body.ModelBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.ViewBody;
import dev.tarn.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Settles a store that has been moved, copied or restored, before anything else uses it. Each
 * object whose files came along is pointed to them, and a copy records a loan for each of the
 * others.
 *
 * <p>The store's new place is recorded last, so an arrival that is cut short starts again.
 */
public final class StoreRelocation {
  private static final Logger LOG = LoggerFactory.getLogger(StoreRelocation.class);

  private final Workspace workspace;
  private final Formats formats;
  private final Folders folders;
  private final FileOwnership ownership;
  private final CatalogStorage storage;
  private final Home here;
  private final StoreOrigin origin;
  private final UUID storeId;

  private StoreRelocation(
      Workspace workspace,
      Formats formats,
      Folders folders,
      FileOwnership ownership,
      Home here,
      StoreOrigin origin) {
    this.workspace = workspace;
    this.formats = formats;
    this.folders = folders;
    this.ownership = ownership;
    this.storage = folders.storage();
    this.here = here;
    this.origin = origin;
    this.storeId = origin.isCopy() ? UUID.randomUUID() : ownership.self().id();
  }

  public static void settle(
      Workspace workspace, Formats formats, Folders folders, FileOwnership ownership, Home here) {
    Store store = workspace.store();
    Optional<StoreOrigin> origin = StoreOrigin.of(store, folders.storage(), here);
    if (origin.isPresent()) {
      new StoreRelocation(workspace, formats, folders, ownership, here, origin.get()).run();
    } else if (store.find(FileOwnership.SELF).isEmpty()) {
      record(workspace, UUID.randomUUID(), store.fingerprint(), here);
    }
  }

  private void run() {
    if (workspace.store().find(FileOwnership.SELF).isEmpty()) {
      record(workspace, storeId, "unknown", origin.from());
    }
    new Subtrees(workspace.store()).forEach(this::settle);
    if (origin.isCopy()) {
      workspace.edit(StoreRelocation::cancelJobs);
    }
    record(workspace, storeId, workspace.store().fingerprint(), here);
    if (origin.way() == StoreOrigin.Way.COPIED && ownership.self().borrows()) {
      LOG.warn(
          "This store is a copy, so it only reads the files that lie outside its data folder. If the original is gone for good, run 'tarn takeover'.");
    }
  }

  /** They were asked of the original, which may since have run them or had them cancelled. */
  private static List<Node> cancelJobs(Edit edit) {
    String cause = "It belongs to the store that this one was copied or restored from.";
    return edit.store().referring(JobBody.UNFINISHED).stream()
        .map(edit.tree()::nodeOf)
        .map(
            job ->
                edit.note(
                    job,
                    job.body(JobBody.class).ended(JobState.CANCELLED, null, cause, edit.now())))
        .toList();
  }

  private static void record(
      Workspace workspace, UUID id, String fingerprint, @Nullable Home home) {
    String folder = home == null ? null : home.folder().toString();
    workspace.edit(edit -> FileOwnership.setSelf(edit, id, fingerprint, folder));
  }

  /** An object, what it becomes, and which of its folders are another store's. */
  private record Settled(
      Entry entry, RelocatedBody moved, List<StoredPartition> partitions, List<String> borrowed) {}

  private void settle(List<Entry> batch) {
    List<Settled> settled = batch.stream().map(this::settle).toList();
    workspace.edit(
        edit -> {
          for (Settled each : settled) {
            if (!each.moved().body().equals(each.entry().body())) {
              edit.note(edit.tree().nodeOf(each.entry()), each.moved().body());
            }
            each.partitions().forEach(edit.partitions()::put);
            FileOwnership.setLoan(edit, each.entry().id(), each.borrowed());
          }
          return settled;
        });
    settled.stream().filter(this::isAlone).forEach(each -> each.moved().tidy().run());
  }

  private Settled settle(Entry entry) {
    RelocatedBody moved = relocate(entry);
    List<Location> folders = foldersOf(moved.body());
    List<Location> gained = new ArrayList<>(folders);
    gained.removeAll(foldersOf(entry.body()));
    // A mark in a folder that came along speaks of the folder that it was in.
    gained.stream()
        .filter(here.folder()::contains)
        .map(folder -> folder.resolve(TakeoverMarks.NAME))
        .filter(storage::exists)
        .forEach(storage::delete);
    boolean borrowed =
        origin.isCopy()
            ? !cameAlong(moved.body(), folders, gained)
            : FileOwnership.loanOf(workspace.store(), entry.id()).isPresent();
    return new Settled(
        entry,
        moved,
        relocator().relocate(workspace.store().partitions(), entry, moved.body()),
        borrowed ? folders.stream().map(Location::toString).toList() : List.of());
  }

  private ObjectRelocator relocator() {
    return new ObjectRelocator(formats, folders, here, origin, workspace.store().peers().exist());
  }

  private RelocatedBody relocate(Entry entry) {
    try {
      return relocator().relocate(entry, storeId);
    } catch (InvalidArgumentException e) {
      LOG.warn(
          "The {} '{}' stays where it was: {}", entry.kind().noun(), entry.name(), e.getMessage());
      return RelocatedBody.of(entry.body());
    }
  }

  /**
   * A data folder holds one store's file, so what lies in it is that store's. A database has no
   * such claim on a folder, since another database may have been served from it.
   */
  private boolean cameAlong(Body body, List<Location> folders, List<Location> gained) {
    List<String> named =
        body instanceof TableBody ? formats.locationsIn(body.properties()) : List.of();
    return folders.stream().allMatch(here.folder()::contains)
        && (!workspace.store().peers().exist() || gained.equals(folders))
        && named.stream().allMatch(this::isHere);
  }

  private boolean isHere(String place) {
    try {
      return here.folder().contains(storage.canonical(Location.parseLiteral(place)));
    } catch (InvalidArgumentException e) {
      return false;
    }
  }

  /** A view's files are derived, and it is given a folder of its own. */
  private List<Location> foldersOf(Body body) {
    if (body instanceof ModelBody model) {
      return List.of(storage.canonical(Location.parse(model.folder())));
    }
    return body instanceof ViewBody
        ? List.of()
        : body.claims().stream().map(Location::parse).toList();
  }

  /** What one object no longer needs, another in the same folder may have yet to be moved from. */
  private boolean isAlone(Settled settled) {
    Entry entry = settled.entry();
    return !settled.moved().body().equals(entry.body())
        && Stream.of(entry.body(), settled.moved().body())
            .flatMap(body -> body.claims().stream())
            .noneMatch(
                claim ->
                    FolderClaims.isShared(workspace.store(), entry.id(), Location.parse(claim)));
  }
}
