package dev.tarn.formats.iceberg.rows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RewriteManifests;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** What the current snapshot's manifests hold that no reader needs. */
final class Manifests {
  private Manifests() {}

  /** The delete files and vectors that apply to none of these data files. */
  static List<DeleteFile> unusedDeletes(Table table, Collection<FileScanTask> files)
      throws IOException {
    Snapshot snapshot = table.currentSnapshot();
    Set<String> used =
        files.stream()
            .flatMap(task -> task.deletes().stream())
            .map(IcebergVersion::idOf)
            .collect(Collectors.toSet());
    List<DeleteFile> unused = new ArrayList<>();
    for (ManifestFile manifest :
        snapshot == null ? List.<ManifestFile>of() : snapshot.deleteManifests(table.io())) {
      try (ManifestReader<DeleteFile> reader =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
        for (DeleteFile deletes : reader) {
          if (!used.contains(IcebergVersion.idOf(deletes))) {
            unused.add(deletes);
          }
        }
      }
    }
    return unused;
  }

  /** Merges the small manifests, and forgets the entries and statistics of removed files. */
  static Optional<SnapshotUpdate<?>> rewrite(Table table) {
    Set<ManifestFile> surplus = surplus(table);
    if (surplus.isEmpty()) {
      return Optional.empty();
    }
    RewriteManifests rewrite =
        table.rewriteManifests().clusterBy(DataFile::specId).rewriteIf(surplus::contains);
    surplus.stream().filter(Manifests::isEmpty).forEach(rewrite::deleteManifest);
    return Optional.of(rewrite);
  }

  /** The manifests that {@link #rewrite} would take out. */
  static Set<ManifestFile> surplus(Table table) {
    Snapshot snapshot = table.currentSnapshot();
    if (snapshot == null) {
      return Set.of();
    }
    long targetBytes =
        PropertyUtil.propertyAsLong(
            table.properties(),
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    Set<ManifestFile> surplus = new HashSet<>();
    snapshot.deleteManifests(table.io()).stream().filter(Manifests::isEmpty).forEach(surplus::add);
    for (List<ManifestFile> ofSpec :
        snapshot.dataManifests(table.io()).stream()
            .filter(manifest -> manifest.hasDeletedFiles() || manifest.length() < targetBytes / 2)
            .collect(Collectors.groupingBy(ManifestFile::partitionSpecId))
            .values()) {
      if (ofSpec.size() > 1 || ofSpec.get(0).hasDeletedFiles()) {
        surplus.addAll(ofSpec);
      }
    }
    return surplus;
  }

  private static boolean isEmpty(ManifestFile manifest) {
    return !manifest.hasAddedFiles() && !manifest.hasExistingFiles();
  }
}
