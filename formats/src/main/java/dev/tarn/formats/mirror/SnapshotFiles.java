package dev.tarn.formats.mirror;

import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;

/** The files of a mirror's snapshot, so that a change need not read its manifests to learn them. */
final class SnapshotFiles {
  private final Map<Location, DataFile> data = new HashMap<>();
  private final Map<Location, DeleteFile> deletes = new HashMap<>();

  static SnapshotFiles of(TableMetadata metadata, FileIO io) throws IOException {
    SnapshotFiles mirrored = new SnapshotFiles();
    Snapshot snapshot = metadata.currentSnapshot();
    if (snapshot == null) {
      return mirrored;
    }
    for (ManifestFile manifest : snapshot.dataManifests(io)) {
      try (ManifestReader<DataFile> files =
          ManifestFiles.read(manifest, io, metadata.specsById())) {
        files.forEach(
            file ->
                mirrored.data.put(Location.parseLiteral(file.location()), file.copyWithoutStats()));
      }
    }
    for (ManifestFile manifest : snapshot.deleteManifests(io)) {
      try (ManifestReader<DeleteFile> files =
          ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
        files.forEach(
            file ->
                mirrored.deletes.put(
                    Location.parseLiteral(ContentFileUtil.referencedDataFileLocation(file)), file));
      }
    }
    return mirrored;
  }

  Map<Location, DataFile> data() {
    return data;
  }

  /** By the data file that each applies to. */
  Map<Location, DeleteFile> deletes() {
    return deletes;
  }
}
