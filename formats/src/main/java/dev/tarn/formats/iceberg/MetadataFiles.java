package dev.tarn.formats.iceberg;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.spi.Document;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.FileOutput;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Table metadata files. They never change, but they can be deleted, so each use of a local one
 * costs a stat.
 */
final class MetadataFiles {
  private static final Logger LOG = LoggerFactory.getLogger(MetadataFiles.class);
  private static final Pattern NUMBERED = Pattern.compile(".*/v?(\\d{1,9})[-.][^/]*");
  private static final long CACHED_BYTES = 32 << 20;
  private static final int SWEPT_FOLDERS = 10_000;

  /** About what parsed metadata takes, besides what grows with its text. */
  private static final int OVERHEAD = 12 << 10;

  private final Cache<String, File> cache =
      Caffeine.newBuilder()
          .maximumWeight(CACHED_BYTES)
          .weigher((String name, File file) -> OVERHEAD + 2 * file.document.text().length())
          .executor(Runnable::run)
          .build();

  private final Set<String> swept =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .maximumSize(SWEPT_FOLDERS)
              .executor(Runnable::run)
              .<String, Boolean>build()
              .asMap());

  private final Storage storage;

  MetadataFiles(Storage storage) {
    this.storage = storage;
  }

  Storage storage() {
    return storage;
  }

  /** One file. Loading a table needs only its text. */
  static final class File {
    private final Document document;
    private @Nullable TableMetadata metadata;

    File(String name, String text, @Nullable TableMetadata metadata) {
      this.document = new Document(name, text);
      this.metadata = metadata;
    }

    Document document() {
      return document;
    }

    String name() {
      return requireNonNull(document.file());
    }

    synchronized TableMetadata metadata() {
      if (metadata == null) {
        metadata = TableMetadataParser.fromJson(name(), document.text());
      }
      return metadata;
    }
  }

  /** A file that is gone is a {@link StorageException} caused by a {@link NoSuchFileException}. */
  File read(String name) {
    File file = cache.getIfPresent(name);
    if (file != null
        && (!Location.parseLiteral(name).isLocal()
            || storage.exists(Location.parseLiteral(name)))) {
      return file;
    }
    try {
      file = new File(name, MetadataText.read(storage, name), null);
    } catch (IOException e) {
      // Iceberg's own words, which its clients look for.
      throw new StorageException(
          "Failed to open input stream for file: %s (%s).".formatted(name, FileErrors.describe(e)),
          e);
    }
    cache.put(name, file);
    return file;
  }

  /** Writes and syncs a file that nothing names yet, and returns the folders that it took. */
  List<Location> write(File file) {
    Location location = Location.parseLiteral(file.name());
    List<Location> folders = List.of();
    try {
      byte[] bytes = MetadataText.encode(file.name(), file.document.text());
      folders = storage.createFolders(location.parent());
      try (FileOutput out = storage.create(location, WriteMode.IF_ABSENT)) {
        out.write(bytes);
      }
    } catch (IOException e) {
      delete(file.name());
      storage.removeIfEmpty(folders);
      throw FileErrors.refusal("write " + file.name(), e);
    }
    cache.put(file.name(), file);
    return folders;
  }

  /** Lets go of a file that is no longer current. */
  void forget(String name) {
    cache.invalidate(name);
  }

  /** Deletes a file if it can. One that stays is only litter. */
  void delete(String name) {
    forget(name);
    try {
      storage.delete(Location.parseLiteral(name));
    } catch (IOException | TarnException e) {
      LOG.debug("Could not delete {}", name, e);
    }
  }

  /**
   * Deletes the files of a folder that are numbered below {@code first}: those that piled up while
   * the table kept them, or that a crash left. One listing finds them all, so it is not repeated.
   */
  void sweepOnce(String folder, int first) {
    if (!swept.add(folder)) {
      return;
    }
    try {
      in(folder).stream().filter(file -> numberOf(file) < first).forEach(this::delete);
    } catch (IOException | TarnException e) {
      LOG.debug("Could not list {}", folder, e);
    }
  }

  /** The numbered metadata files of a folder. */
  List<String> in(String folder) throws IOException {
    try (Stream<FileEntry> files =
        storage.list(Location.parseLiteral(folder), MetadataText::isMetadataFile)) {
      return files
          .map(file -> folder + "/" + file.name())
          .filter(file -> numberOf(file) >= 0)
          .toList();
    }
  }

  /** The number that a file's name starts with, or -1. */
  static int numberOf(String file) {
    Matcher numbered = NUMBERED.matcher(file);
    return numbered.matches() ? Integer.parseInt(numbered.group(1)) : -1;
  }
}
