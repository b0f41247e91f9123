package dev.tarn.formats.iceberg;

import dev.tarn.api.error.StorageException;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.util.HashSet;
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
    try {
      if (storage.exists(Location.parseLiteral(file))) {
        new ReachableFiles(
                storage,
                TableMetadataParser.fromJson(file, MetadataText.read(storage, file)),
                visitor)
            .visitAll();
      }
    } catch (IOException | RuntimeException e) {
      throw new StorageException(
          "Cannot follow %s to the table's files: %s".formatted(file, e.getMessage()), e);
    }
  }

  private void visitAll() throws IOException {
    for (Snapshot snapshot : metadata.snapshots()) {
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
