package dev.tarn.core.files;

import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Mirror;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;

/** The folders in which the {@link Mirror}s of tables are kept. */
public record MirrorFolders(Folders folders, FileOwnership ownership, Formats formats) {
  public Location of(Entry table) {
    TableBody body = (TableBody) table.body();
    return folders.mirror(ownership.mirrorId(table.id(), body), body.location());
  }

  public void delete(Entry entry) {
    if (entry.body() instanceof TableBody table && formats.isMirrored(table.variant())) {
      Location folder = of(entry);
      if (folders.storage().reaches(folder)) {
        folders.storage().deleteTree(folder);
      }
    }
  }
}
