package dev.tarn.formats.mirror;

import dev.tarn.api.spi.Vacuums.Release;
import dev.tarn.formats.table.Deletions;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;

/** Takes the versions that a vacuum expires out of a mirror. */
record MirrorRelease(MirrorFolder folder, Release release, Instant now, Duration grace) {
  /**
   * Gives the oldest version that a query may still read through the mirror, if that is older than
   * the release asks for.
   *
   * @throws FileAlreadyExistsException if another server has just written the mirror
   */
  long run() throws IOException {
    List<Long> versions = folder.versions();
    if (versions.isEmpty()) {
      return release.oldestKept();
    }
    if (release.age().isZero()) {
      if (!release.dryRun()) {
        erase(versions.get(versions.size() - 1));
      }
      return release.oldestKept();
    }
    Instant cutoff = now.minus(Collections.min(List.of(grace, release.age())));
    long oldest = oldestInUse(versions, cutoff);
    if (!release.dryRun()) {
      trim(versions.get(versions.size() - 1));
      folder.sweep(cutoff);
    }
    return oldest;
  }

  private long oldestInUse(List<Long> versions, Instant cutoff) throws IOException {
    long oldest = release.oldestKept();
    for (int i = versions.size() - 1; i >= 0; i--) {
      List<Long> shown =
          read(versions.get(i)).map(TableMetadata::snapshots).orElse(List.of()).stream()
              .map(Snapshots::versionOf)
              .toList();
      // Metadata that ends with an expiring version has been given to nobody since that was
      // replaced.
      if (!shown.isEmpty() && Collections.max(shown) >= release.oldestKept()) {
        oldest = Math.min(oldest, Collections.min(shown));
      }
      if (folder.timeOf(versions.get(i)).filter(cutoff::isBefore).isEmpty()) {
        break;
      }
    }
    return oldest;
  }

  private void trim(long latest) throws IOException {
    TableMetadata metadata = read(latest).orElse(null);
    if (metadata == null) {
      return;
    }
    List<Snapshot> expired =
        metadata.snapshots().stream()
            .filter(snapshot -> Snapshots.versionOf(snapshot) < release.oldestKept())
            .toList();
    if (!expired.isEmpty()) {
      folder.write(
          latest + 1,
          TableMetadata.buildFrom(metadata).removeSnapshots(expired).discardChanges().build());
    }
  }

  /**
   * Even the current snapshot's manifests list removed files. Only the ids stay, and the next load
   * derives the rest.
   */
  private void erase(long latest) throws IOException {
    List<Location> files;
    try (Stream<FileEntry> entries = folder.storage().walk(folder.location())) {
      files =
          entries
              .filter(FileEntry::isFile)
              .map(FileEntry::location)
              .sorted(Comparator.comparing(Location::key))
              .toList();
    }
    Optional<TableMetadata> metadata = read(latest);
    if (metadata.isPresent()) {
      if (files.size() == 1 && metadata.get().snapshots().isEmpty()) {
        return;
      }
      folder.write(latest + 1, Evolution.withoutSnapshots(metadata.get()));
    }
    Deletions.all(folder.storage(), files);
    if (folder.has(latest + 2)) {
      throw new FileAlreadyExistsException("It may name a copy that is now deleted.");
    }
  }

  /** Empty if it has just been swept, or is damaged, so that the next load begins anew. */
  private Optional<TableMetadata> read(long version) throws IOException {
    String text;
    try {
      text = folder.read(version).text();
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
    try {
      return Optional.of(TableMetadataParser.fromJson(text));
    } catch (RuntimeException e) {
      return Optional.empty();
    }
  }
}
