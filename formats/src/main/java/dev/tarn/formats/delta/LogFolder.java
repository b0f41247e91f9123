package dev.tarn.formats.delta;

import dev.tarn.formats.storage.Places;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the names in a table's {@code _delta_log} folder tell, without a file being opened. */
final class LogFolder {
  private static final int VERSION_DIGITS = 20;
  private static final Pattern COMMIT = Pattern.compile("0\\d{19}\\.json");
  private static final Pattern CHECKPOINT = Pattern.compile("\\d{20}\\.checkpoint\\..+");

  private final Path table;
  private final Path path;

  private final Places places;

  LogFolder(Path table) {
    this(table, Places.LOCAL);
  }

  /** {@code places} has the say over which files may be opened. */
  LogFolder(Path table, Places places) {
    this.table = table;
    this.places = places;
    this.path = places.admit(table.resolve("_delta_log"));
  }

  Places places() {
    return places;
  }

  static String commitName(long version) {
    String digits = Long.toString(version);
    return "0".repeat(VERSION_DIGITS - digits.length()) + digits + ".json";
  }

  /** The version that a file of this name commits, if it is a commit. */
  static Optional<Long> commitVersion(String name) {
    return COMMIT.matcher(name).matches()
        ? Optional.of(Long.parseLong(name, 0, VERSION_DIGITS, 10))
        : Optional.empty();
  }

  Path table() {
    return table;
  }

  Path path() {
    return path;
  }

  Path commit(long version) {
    return places.admit(path.resolve(commitName(version)));
  }

  /** A commit of a catalog-managed table, where its writer put it. */
  Path staged(String fileName) {
    return places.admit(path.resolve("_staged_commits").resolve(fileName));
  }

  /**
   * Text that changes when a file enters or leaves the folder, or the folder is replaced. Empty if
   * this process sees no such folder. Costs one stat.
   */
  Optional<String> stamp() {
    try {
      BasicFileAttributes folder = Files.readAttributes(path, BasicFileAttributes.class);
      return folder.isDirectory()
          ? Optional.of(folder.lastModifiedTime().to(TimeUnit.NANOSECONDS) + " " + folder.fileKey())
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** The versions whose commits have not been cleaned out, newest first. */
  List<Long> commitVersions() throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files
          .flatMap(file -> commitVersion(file.getFileName().toString()).stream())
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }

  /** Whether there is a commit or a checkpoint. Writers make the folder before either. */
  boolean holdsTable() throws IOException {
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        String name = file.getFileName().toString();
        if (COMMIT.matcher(name).matches() || CHECKPOINT.matcher(name).matches()) {
          return true;
        }
      }
      return false;
    } catch (NoSuchFileException | NotDirectoryException e) {
      return false;
    }
  }
}
