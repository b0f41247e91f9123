package dev.tarn.formats.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.spi.Document;
import dev.tarn.formats.iceberg.PlacedFileIO;
import dev.tarn.formats.storage.DurableFiles;
import dev.tarn.formats.storage.Places;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;

/**
 * The files of one mirror. Its metadata files are numbered, and each is built on the one before and
 * created only if absent, so the servers of a cluster need no other agreement.
 */
record MirrorFolder(Places places, Location location) {
  private static final Pattern VERSION = Pattern.compile("(\\d{12})\\.metadata\\.json");

  /** Oldest first. */
  List<Long> versions() throws IOException {
    try (Stream<Path> files = Files.list(places.path(location.resolve("metadata")))) {
      return files
          .map(file -> VERSION.matcher(file.getFileName().toString()))
          .filter(Matcher::matches)
          .map(name -> Long.parseLong(name.group(1)))
          .sorted()
          .toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  boolean has(long version) {
    return Files.exists(path(version));
  }

  Document read(long version) throws IOException {
    return new Document(file(version).toLiteral(), Files.readString(path(version)));
  }

  /** Throws {@link FileAlreadyExistsException} if another server was first. */
  Document write(long version, TableMetadata metadata) throws IOException {
    String text = TableMetadataParser.toJson(metadata);
    DurableFiles.createFolders(places.path(location.resolve("metadata")));
    DurableFiles.createNew(path(version), out -> out.write(text.getBytes(UTF_8)));
    return new Document(file(version).toLiteral(), text);
  }

  /**
   * Deletes what no load since {@code cutoff} can have been given. The version that was current
   * then decides: a later one has only files that this one has, or that are younger than it.
   */
  void sweep(Instant cutoff) throws IOException {
    Long current = null;
    for (long version : versions()) {
      if (!modified(path(version)).isBefore(cutoff)) {
        break;
      }
      // In this order, a version that is there and has no successor is always the latest.
      if (current != null) {
        Files.deleteIfExists(path(current));
      }
      current = version;
    }
    if (current == null) {
      return;
    }
    Instant written = modified(path(current));
    Set<Path> needed = filesOf(TableMetadataParser.fromJson(read(current).text()));
    try (Stream<Path> files = Files.walk(places.path(location))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        if (!needed.contains(file)
            && !VERSION.matcher(file.getFileName().toString()).matches()
            && modified(file).isBefore(written)) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private Set<Path> filesOf(TableMetadata metadata) throws IOException {
    FileIO io = new PlacedFileIO(places);
    Snapshot snapshot = metadata.currentSnapshot();
    List<String> files = new ArrayList<>(List.of(snapshot.manifestListLocation()));
    snapshot.allManifests(io).forEach(manifest -> files.add(manifest.path()));
    Holdings.of(metadata, io).deletes().values().forEach(file -> files.add(file.location()));
    return files.stream()
        .map(file -> places.path(Location.parseLiteral(file)))
        .collect(Collectors.toSet());
  }

  private static Instant modified(Path file) throws IOException {
    return Files.getLastModifiedTime(file).toInstant();
  }

  private Location file(long version) {
    return location.resolve(String.format(Locale.ROOT, "metadata/%012d.metadata.json", version));
  }

  private Path path(long version) {
    return places.path(file(version));
  }
}
