package dev.tarn.core;

import dev.tarn.core.backups.RestoredTables;
import dev.tarn.core.catalogs.InstalledProviders;
import dev.tarn.core.federation.Sources;
import dev.tarn.core.files.FileOwnership;
import dev.tarn.core.files.Folders;
import dev.tarn.core.files.MirrorFolders;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.storage.CatalogStorage;
import dev.tarn.core.tables.TableRefresher;
import dev.tarn.core.trash.Purge;
import dev.tarn.core.trash.PurgePolicy;

/**
 * The parts of a lakehouse that all of its sessions share. Only the wiring in this package sees it.
 */
record SharedParts(
    Formats formats,
    Folders folders,
    FileOwnership ownership,
    NameLocks locks,
    MirrorFolders mirrorFolders,
    TableRefresher refresher,
    PurgePolicy purgePolicy,
    InstalledProviders installed,
    Sources sources) {
  CatalogStorage storage() {
    return folders.storage();
  }

  Purge purge(Workspace workspace) {
    return new Purge(workspace, purgePolicy, formats, ownership, locks, mirrorFolders, storage());
  }

  RestoredTables restoredTables(Workspace workspace) {
    return new RestoredTables(workspace, formats, ownership, storage());
  }
}
