package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.StorageException;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Visits the files of snapshots, and reads each manifest once. Unlike a purge, it fails on any that
 * is missing.
 */
public final class SnapshotWalk {
  private static final int FEWEST_IN_FULL_BLOCK = 100;

  private final FileIO io;
  private final Set<String> visited = new HashSet<>();

  public SnapshotWalk(Storage storage) {
    this(new IcebergFileIO(storage));
  }

  private SnapshotWalk(FileIO io) {
    this.io = io;
  }

  /** A walk that passes over what this one has visited so far, and does not affect it. */
  public SnapshotWalk fork() {
    SnapshotWalk fork = new SnapshotWalk(io);
    fork.visited.addAll(visited);
    return fork;
  }

  /**
   * Visits what the Iceberg metadata shows that a writer of another format keeps in a table's
   * folder.
   */
  public static void visitConversion(Storage storage, Location table, Consumer<String> visitor)
      throws IOException {
    Optional<FileEntry> newest;
    try (Stream<FileEntry> files =
        storage.list(table.resolve("metadata"), MetadataText::isMetadataFile)) {
      newest =
          files.max(
              Comparator.comparing(FileEntry::modified)
                  .thenComparingInt(file -> MetadataFiles.numberOf("/" + file.name())));
    } catch (NoSuchFileException | NotDirectoryException e) {
      return;
    }
    if (newest.isPresent()) {
      String file = newest.get().location().toLiteral();
      TableMetadata metadata = TableMetadataParser.fromJson(file, MetadataText.read(storage, file));
      if (metadata.currentSnapshot() != null) {
        new SnapshotWalk(storage).visit(metadata, metadata.currentSnapshot(), visitor);
      }
    }
  }

  /** Leaves out the manifests that an earlier call has visited. */
  public void visit(TableMetadata table, Snapshot snapshot, Consumer<String> visitor)
      throws IOException {
    Optional.ofNullable(snapshot.manifestListLocation()).ifPresent(visitor);
    for (ManifestFile manifest : snapshot.allManifests(io)) {
      if (!visited.add(manifest.path())) {
        continue;
      }
      visitor.accept(manifest.path());
      try (ManifestReader<? extends ContentFile<?>> files =
          manifest.content() == ManifestContent.DATA
              ? ManifestFiles.read(manifest, io, table.specsById())
              : ManifestFiles.readDeleteManifest(manifest, io, table.specsById())) {
        long count = 0;
        for (ContentFile<?> file : files.select(List.of("file_path"))) {
          visitor.accept(file.location());
          count++;
        }
        requireWhole(manifest, count);
      }
    }
    if (snapshot.manifestListLocation() != null) {
      requireWhole(snapshot);
    }
  }

  /** Avro reads a file that was cut short as if it ended there. */
  private static void requireWhole(ManifestFile manifest, long count) {
    if (count < liveFiles(manifest)) {
      throw cutShort(manifest.path());
    }
  }

  /**
   * A list of several blocks may lose just the last. Writers' totals are not exact enough to ask
   * more.
   */
  private void requireWhole(Snapshot snapshot) {
    List<ManifestFile> manifests = snapshot.allManifests(io);
    long total =
        PropertyUtil.propertyAsLong(
            requireNonNullElse(snapshot.summary(), Map.of()),
            SnapshotSummary.TOTAL_DATA_FILES_PROP,
            0);
    if ((manifests.isEmpty() || manifests.size() >= FEWEST_IN_FULL_BLOCK)
        && snapshot.dataManifests(io).stream().mapToLong(SnapshotWalk::liveFiles).sum() < total) {
      throw cutShort(snapshot.manifestListLocation());
    }
  }

  private static long liveFiles(ManifestFile manifest) {
    return (long) requireNonNullElse(manifest.addedFilesCount(), 0)
        + requireNonNullElse(manifest.existingFilesCount(), 0);
  }

  private static StorageException cutShort(String file) {
    return new StorageException(
        "its metadata file %s is cut short; restore that file".formatted(file));
  }
}
