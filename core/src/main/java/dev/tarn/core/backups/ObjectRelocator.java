package dev.tarn.core.backups;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.StagedFiles;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.Relocation;
import dev.tarn.core.format.ViewState;
import dev.tarn.core.hive.HiveProperties;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.storage.Home;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.PartitionReader;
import dev.tarn.core.store.StoredPartition;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.CatalogBody;
import dev.tarn.core.store.body.ExternalLocationBody;
import dev.tarn.core.store.body.FilesetBody;
import dev.tarn.core.store.body.IntentBody;
import dev.tarn.core.store.body.ModelBody;
import dev.tarn.core.store.body.SchemaBody;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.core.store.body.VersionBody;
import dev.tarn.core.store.body.ViewBody;
import dev.tarn.storage.Location;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/**
 * Points objects to those of their files that have come along to a new data folder.
 *
 * @param shared whether the store is a database that several nodes may share
 */
record ObjectRelocator(
    Formats formats, Folders folders, Home here, StoreOrigin origin, boolean shared) {
  RelocatedBody relocate(Entry entry, UUID storeId) {
    Body body = entry.body();
    Relocation relocation = relocationOf(entry);
    List<String> claims =
        body.claims().stream()
            .map(claim -> storage().canonical(relocation.apply(Location.parse(claim))).toString())
            .distinct()
            .toList();
    if (body instanceof TableBody table) {
      // What a load has staged in a folder of the user's is for the original to delete.
      return table(
          origin.isCopy() ? table.withState(StagedFiles.marked(table.state(), null)) : table,
          claims,
          relocation);
    }
    if (body instanceof IntentBody intent) {
      return RelocatedBody.of(
          new IntentBody(intent.table(), intent.renames(), intent.planned().moved(relocation)));
    }
    if (body instanceof ViewBody view) {
      return RelocatedBody.of(view(entry.id(), view, storeId));
    }
    if (body instanceof FilesetBody fileset) {
      Map<String, String> locations = new TreeMap<>(fileset.locations());
      locations.replaceAll((name, url) -> relocation.applyUrl(url));
      return RelocatedBody.of(
          new FilesetBody(
              fileset.managed(), locations, claims, fileset.comment(), fileset.properties()));
    }
    if (body instanceof VersionBody version && version.folder() != null) {
      return RelocatedBody.of(
          new VersionBody(
              version.uris(),
              version.comment(),
              version.properties(),
              relocation.applyUrl(version.folder()),
              claims,
              version.ready()));
    }
    if (body instanceof ExternalLocationBody external) {
      return RelocatedBody.of(
          new ExternalLocationBody(
              external.comment(),
              external.properties(),
              relocation.applyUrl(external.url()),
              external.credential()));
    }
    return RelocatedBody.of(withRoots(body));
  }

  /** The partitions that lie outside their table's folder, and whose own has come along. */
  List<StoredPartition> relocate(PartitionReader store, Entry entry, Body moved) {
    if (!(moved instanceof TableBody table) || !HiveProperties.isHive(table.state().definition())) {
      return List.of();
    }
    Relocation relocation = relocationOf(entry);
    Location folder = table.location();
    return store.find(entry.id(), store.namesOutside(entry.id())).stream()
        .map(
            each ->
                each.withFolder(
                    StoredPartition.folderOf(folder, relocation.apply(each.location(folder)))))
        .toList();
  }

  private RelocatedBody table(TableBody table, List<String> claims, Relocation relocation) {
    if (relocation.apply(table.location()).equals(table.location())) {
      return RelocatedBody.of(table);
    }
    Draft draft = formats.table(table.variant()).relocate(table.state(), relocation);
    return new RelocatedBody(
        new TableBody(
            draft.write(), table.managed(), claims, table.removal(), table.heldBySource()),
        () -> draft.tidy(table.managed()));
  }

  /** A view's files are all derived from the store, so a copy starts a folder of its own. */
  private Body view(UUID id, ViewBody view, UUID storeId) {
    Location former = Location.parse(view.folder());
    Location folder = root(former);
    if (origin.isCopy() && (shared || !here.folder().contains(storage().canonical(folder)))) {
      folder = folders.warehouse().resolve(FileOwnership.ownId(storeId, id).toString());
    }
    if (folder.equals(former)) {
      return view;
    }
    Placement placement = new Placement(id, storage().canonical(folder));
    ViewState state = view.state();
    for (String format : state.documents().keySet()) {
      state = formats.view(format).relocate(state, placement);
    }
    return new ViewBody(state, placement.folder().toString(), view.author());
  }

  /** Moves the folders under which new ones are made. */
  private Body withRoots(Body body) {
    Relocation roots = this::root;
    Map<String, String> properties = new LinkedHashMap<>(body.properties());
    properties.replaceAll((key, value) -> Folders.namesRoot(key) ? roots.applyUrl(value) : value);
    if (body instanceof ModelBody model) {
      return new ModelBody(
          model.comment(),
          model.properties(),
          model.nextVersion(),
          model.aliases(),
          roots.applyUrl(model.folder()));
    }
    if (body instanceof SchemaBody schema) {
      String root = schema.storageRoot();
      return new SchemaBody(
          schema.comment(), properties, root == null ? null : roots.applyUrl(root));
    }
    if (body instanceof CatalogBody catalog
        && catalog.provider().equals(CatalogDefinition.NATIVE)) {
      String root = catalog.storageRoot();
      return new CatalogBody(
          catalog.type(),
          catalog.provider(),
          catalog.comment(),
          properties,
          catalog.secrets(),
          root == null ? null : roots.applyUrl(root),
          catalog.inUse());
    }
    return body;
  }

  /** A root that has nothing in it yet moves with a whole data folder, or with the warehouse. */
  private Location root(Location former) {
    Location warehouse = folders.warehouse();
    return rebased(former)
        .filter(moved -> isWholeFolder() || warehouse.contains(moved) || storage().exists(moved))
        .orElse(former);
  }

  private boolean isWholeFolder() {
    return !shared && origin.way() != StoreOrigin.Way.RESTORED;
  }

  /** A backup's files are restored under their objects' ids, wherever they were. */
  private Relocation relocationOf(Entry entry) {
    List<String> claims = entry.body().managed() ? entry.body().claims() : List.of();
    return former -> {
      Optional<Location> moved = rebased(former).filter(candidate -> holds(candidate, former));
      for (int i = 0; moved.isEmpty() && former.isLocal() && i < claims.size(); i++) {
        Location restored = here.warehouse().resolve(Backup.folderName(entry.id(), i));
        if (isOwn(restored)) {
          moved = storage().canonical(former).rebase(Location.parse(claims.get(i)), restored);
        }
      }
      return moved.orElse(former);
    };
  }

  /** What had no files yet moves with a whole data folder, but not with a backup. */
  private boolean holds(Location candidate, Location former) {
    return storage().exists(candidate)
        ? isOwn(candidate)
        : isWholeFolder() && !storage().exists(former);
  }

  /** A link that was copied leads to the original's files. */
  private boolean isOwn(Location folder) {
    return storage().exists(folder)
        && (!origin.isCopy() || here.folder().contains(storage().canonical(folder)));
  }

  private Optional<Location> rebased(Location former) {
    Home from = origin.from();
    // A copy may lie inside the original, and what is in it already is not to be moved again.
    return from == null || (from.folder().contains(here.folder()) && here.folder().contains(former))
        ? Optional.empty()
        : former.rebase(from.folder(), here.folder());
  }

  private CatalogStorage storage() {
    return folders.storage();
  }
}
