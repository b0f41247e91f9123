package dev.tarn.formats.delta;

import dev.tarn.api.table.TableDefinition;
import dev.tarn.core.format.Restored;
import dev.tarn.core.format.TableState;
import dev.tarn.formats.delta.catalog.CatalogManaged;
import dev.tarn.formats.delta.catalog.DeltaDocuments;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.FileEntry;
import io.delta.kernel.Snapshot;
import java.io.IOException;

/** Brings a catalog-managed table from a backup up to the commits that its log has gained since. */
final class PublishedCommits {
  private PublishedCommits() {}

  static Restored follow(TableState state, LogFolder folder) throws IOException {
    long known = CatalogManaged.tail(state).orElseThrow().latest();
    long newest = folder.holdsTable() ? folder.commitVersions().stream().findFirst().orElse(0L) : 0;
    if (newest <= known) {
      return new Restored(state, false);
    }
    FileEntry file = folder.storage().describe(folder.commit(newest));
    long modified = file.modified().toEpochMilli();
    TableState ahead =
        DeltaDocuments.endingAt(
            state,
            new RatifiedCommit(
                newest, modified, LogFolder.commitName(newest), file.size(), modified));
    Snapshot snapshot =
        CatalogLog.snapshots(folder, CatalogManaged.tail(ahead).orElseThrow())
            .build(new DeltaLog(folder).engine());
    TableDefinition described =
        Descriptions.follow(state, DeltaLog.describe(LoggedMetadata.of(snapshot)), "").definition();
    return new Restored(new TableState(described, ahead.marks()), true);
  }
}
