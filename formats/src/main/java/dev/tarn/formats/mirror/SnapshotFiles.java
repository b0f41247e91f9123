package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.storage.Location;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * The files of a mirror's snapshot, so that a change need not read its manifests to learn them.
 * Each is known by the {@link #key} of the source's file, which it either is or is a copy of.
 */
final class SnapshotFiles {
  private final Map<UUID, Entry> entries = new HashMap<>();

  /** A data file, and the positions that are deleted in it. */
  record Entry(DataFile data, @Nullable DeleteFile deletes) {}

  /**
   * A change to one file's entry.
   *
   * @param keepsData whether only the deletes differ
   */
  record Swap(UUID key, @Nullable Entry before, @Nullable Entry after, boolean keepsData) {}

  static UUID key(Location source) {
    return UUID.nameUUIDFromBytes(source.toLiteral().getBytes(UTF_8));
  }

  static SnapshotFiles of(TableMetadata metadata, FileIO io) throws IOException {
    Snapshot snapshot = metadata.currentSnapshot();
    Map<String, DeleteFile> deletes = new HashMap<>();
    for (ManifestFile manifest : snapshot.deleteManifests(io)) {
      try (ManifestReader<DeleteFile> files =
          ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
        files.forEach(file -> deletes.put(ContentFileUtil.referencedDataFileLocation(file), file));
      }
    }
    SnapshotFiles mirrored = new SnapshotFiles();
    for (ManifestFile manifest : snapshot.dataManifests(io)) {
      try (ManifestReader<DataFile> files =
          ManifestFiles.read(manifest, io, metadata.specsById())) {
        for (DataFile file : files) {
          mirrored.put(
              Copies.keyOf(metadata.location(), file)
                  .orElseGet(() -> key(Location.parseLiteral(file.location()))),
              new Entry(file, deletes.get(file.location())),
              metadata.spec());
        }
      }
    }
    return mirrored;
  }

  @Nullable Entry get(UUID key) {
    return entries.get(key);
  }

  Set<UUID> keys() {
    return entries.keySet();
  }

  Collection<Entry> entries() {
    return entries.values();
  }

  void apply(List<Swap> swaps, PartitionSpec spec) {
    for (Swap swap : swaps) {
      if (swap.after() == null) {
        entries.remove(swap.key());
      } else {
        put(swap.key(), swap.after(), spec);
      }
    }
  }

  /** Statistics are kept only to tell whether a file holds its partition columns. */
  private void put(UUID key, Entry entry, PartitionSpec spec) {
    DataFile data =
        spec.isPartitioned()
            ? entry.data().copyWithStats(spec.identitySourceIds())
            : entry.data().copyWithoutStats();
    entries.put(key, new Entry(data, entry.deletes()));
  }
}
