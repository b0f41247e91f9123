package dev.tarn.formats.iceberg.rows;

import dev.tarn.api.error.ConflictException;
import dev.tarn.formats.table.CommitLabel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * A manifest goes on listing the files that its snapshot removed, each with the bounds of its
 * values.
 */
final class RemovedEntries {
  private static final int MAX_ATTEMPTS = 10;

  private RemovedEntries() {}

  /** Commits a snapshot without such entries, if the current one has any. */
  static void drop(Supplier<LoadedTable> table) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        drop(table.get());
        return;
      } catch (ConflictException e) {
        if (attempt == MAX_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static void drop(LoadedTable loaded) throws IOException {
    Snapshot current = loaded.current().currentSnapshot();
    if (current == null
        || current.allManifests(loaded.io()).stream().noneMatch(ManifestFile::hasDeletedFiles)) {
      return;
    }
    RewriteManifests rewrite =
        loaded
            .table()
            .rewriteManifests()
            .clusterBy(file -> "")
            .rewriteIf(ManifestFile::hasDeletedFiles);
    rewrite.set(CommitLabel.OPERATION, "VACUUM");
    List<ManifestFile> written = new ArrayList<>();
    try {
      // The library rewrites only the manifests of data files by itself.
      for (ManifestFile manifest : current.deleteManifests(loaded.io())) {
        if (manifest.hasDeletedFiles()) {
          rewrite.deleteManifest(manifest);
          if (manifest.hasAddedFiles() || manifest.hasExistingFiles()) {
            ManifestFile copy = copyLiveDeletes(loaded, manifest);
            written.add(copy);
            rewrite.addManifest(copy);
          }
        }
      }
      rewrite.commit();
    } finally {
      if (!loaded.mayHaveLanded()) {
        written.forEach(copy -> loaded.io().deleteFile(copy.path()));
      }
    }
  }

  private static ManifestFile copyLiveDeletes(LoadedTable loaded, ManifestFile manifest)
      throws IOException {
    TableMetadata table = loaded.current();
    ManifestWriter<DeleteFile> writer =
        ManifestFiles.writeDeleteManifest(
            table.formatVersion(),
            table.spec(manifest.partitionSpecId()),
            loaded.io().newOutputFile(loaded.metadataFileLocation(UUID.randomUUID() + "-m0.avro")),
            null);
    try (writer;
        ManifestReader<DeleteFile> files =
            ManifestFiles.readDeleteManifest(manifest, loaded.io(), table.specsById())) {
      for (DeleteFile file : files) {
        writer.existing(
            file, manifest.snapshotId(), file.dataSequenceNumber(), file.fileSequenceNumber());
      }
    }
    return writer.toManifestFile();
  }
}
