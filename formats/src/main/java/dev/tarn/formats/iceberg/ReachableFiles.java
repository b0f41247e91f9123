package dev.tarn.formats.iceberg;

import dev.tarn.api.error.StorageException;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Walks from a metadata file to all that it names, visiting a file before any that leads to it. */
final class ReachableFiles {
  private final Storage storage;
  private final FileIO io;
  private final Set<String> manifests = new HashSet<>();
  private final TableMetadata metadata;
  private final Consumer<Location> visitor;

  private ReachableFiles(Storage storage, TableMetadata metadata, Consumer<Location> visitor) {
    this.storage = storage;
    this.io = new IcebergFileIO(storage);
    this.metadata = metadata;
    this.visitor = visitor;
  }

  static void visit(Storage storage, String file, Consumer<Location> visitor) {
    var unused = visitSince(storage, file, null, visitor);
  }

  /**
   * Gives the id of the last snapshot, or null if the file is missing.
   *
   * @param bookmark what an earlier call gave, whose snapshots are passed over
   */
  static @Nullable String visitSince(
      Storage storage, String file, @Nullable String bookmark, Consumer<Location> visitor) {
    try {
      return storage.exists(Location.parseLiteral(file))
          ? new ReachableFiles(
                  storage,
                  TableMetadataParser.fromJson(file, MetadataText.read(storage, file)),
                  visitor)
              .visitSince(bookmark)
          : null;
    } catch (IOException | RuntimeException e) {
      throw new StorageException(
          "Cannot follow %s to the table's files: %s".formatted(file, e.getMessage()), e);
    }
  }

  private String visitSince(@Nullable String bookmark) throws IOException {
    List<Snapshot> snapshots = metadata.snapshots();
    List<String> ids = snapshots.stream().map(each -> Long.toString(each.snapshotId())).toList();
    int seen = bookmark == null ? -1 : ids.indexOf(bookmark);
    if (seen >= 0) {
      String list = snapshots.get(seen).manifestListLocation();
      if (list == null || isThere(list)) {
        snapshots.get(seen).allManifests(io).forEach(manifest -> manifests.add(manifest.path()));
      }
    }
    visitAll(snapshots.subList(seen + 1, snapshots.size()));
    return ids.isEmpty() ? "" : ids.get(ids.size() - 1);
  }

  private void visitAll(List<Snapshot> snapshots) throws IOException {
    for (Snapshot snapshot : snapshots) {
      String list = snapshot.manifestListLocation();
      if (list == null || isThere(list)) {
        for (ManifestFile manifest : snapshot.allManifests(io)) {
          visitManifest(manifest);
        }
        Optional.ofNullable(list).ifPresent(this::visit);
      }
    }
    metadata.statisticsFiles().forEach(file -> visit(file.path()));
    metadata.partitionStatisticsFiles().forEach(file -> visit(file.path()));
    metadata.previousFiles().forEach(previous -> visit(previous.file()));
    visit(metadata.metadataFileLocation());
  }

  private void visitManifest(ManifestFile manifest) throws IOException {
    if (!manifests.add(manifest.path()) || !isThere(manifest.path())) {
      return;
    }
    try (ManifestReader<? extends ContentFile<?>> files =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, io, metadata.specsById())
            : ManifestFiles.readDeleteManifest(manifest, io, metadata.specsById())) {
      files.forEach(file -> visit(file.location()));
    }
    visit(manifest.path());
  }

  private boolean isThere(String file) {
    return Location.tryParseLiteral(file)
        .filter(storage::reaches)
        .filter(storage::exists)
        .isPresent();
  }

  private void visit(String file) {
    Location.tryParseLiteral(file).ifPresent(visitor);
  }
}
