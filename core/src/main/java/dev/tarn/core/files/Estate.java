package dev.tarn.core.files;

import dev.tarn.core.access.LocationGuard;
import dev.tarn.core.format.Formats;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Entry;
import java.util.function.Function;

/**
 * What all native catalogs share, whoever calls.
 *
 * @param places gives the guard of a workspace's caller
 */
public record Estate(
    Formats formats,
    Folders folders,
    FileOwnership ownership,
    NameLocks locks,
    Function<Workspace, LocationGuard> places) {
  /** The folder of a table's mirror. */
  public Location mirrorOf(Entry table) {
    Body.Table body = (Body.Table) table.body();
    return folders.mirror(ownership.mirrorId(table.id(), body), body.location());
  }

  public void deleteMirror(Entry entry) {
    if (entry.body() instanceof Body.Table table && formats.isMirrored(table.variant())) {
      Location folder = mirrorOf(entry);
      if (folders.storage().reaches(folder)) {
        folders.storage().deleteTree(folder);
      }
    }
  }

  /** Whether a store deletes an object's files, or decides its commits. */
  public boolean isMarkedOnTakeover(Body body) {
    return body.managed()
        || (body instanceof Body.Table table
            && formats.table(table.variant()).files(table.state()).isPresent());
  }
}
