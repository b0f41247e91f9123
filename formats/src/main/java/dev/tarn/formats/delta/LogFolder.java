package dev.tarn.formats.delta;

import dev.tarn.storage.FileEntry;
import dev.tarn.storage.FileInput;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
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

  private static final Pattern ABSOLUTE = Pattern.compile("(?:[A-Za-z][A-Za-z0-9+.-]*:)?/.*");

  private final Storage storage;
  private final Location table;
  private final Location location;

  LogFolder(Storage storage, Location table) {
    this.storage = storage;
    this.table = table;
    this.location = table.resolve("_delta_log");
  }

  Storage storage() {
    return storage;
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

  Location table() {
    return table;
  }

  Location location() {
    return location;
  }

  Location commit(long version) {
    return location.resolve(commitName(version));
  }

  boolean hasCommit(long version) {
    return storage.exists(commit(version));
  }

  /** The file that an action names, by a URI. */
  Location dataFile(String uri) {
    String literal = Location.unescape(uri);
    return ABSOLUTE.matcher(uri).matches()
        ? Location.parseLiteral(literal)
        : table.resolve(literal);
  }

  /** The same as text, for a file that may be in a store which no location can spell. */
  String literal(String uri) {
    String literal = Location.unescape(uri);
    return ABSOLUTE.matcher(uri).matches() ? literal : table.toLiteral() + "/" + literal;
  }

  /** A commit of a catalog-managed table, where its writer put it. */
  Location staged(String fileName) {
    return location.resolve("_staged_commits").resolve(fileName);
  }

  /**
   * Text that changes when a file enters or leaves the folder, or the folder is replaced. Empty if
   * this process sees no such folder. Costs one stat.
   */
  Optional<String> stamp() {
    try {
      return storage
          .stat(location)
          .filter(FileEntry::isFolder)
          .map(
              folder ->
                  FileTime.from(folder.modified()).to(TimeUnit.NANOSECONDS)
                      + " "
                      + folder.identity());
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** Whether two commits have the same bytes. */
  boolean areSame(Location one, Location other) throws IOException {
    try (FileInput first = storage.open(one);
        FileInput second = storage.open(other)) {
      return first.size() == second.size()
          && Arrays.equals(first.readAllBytes(), second.readAllBytes());
    }
  }

  /** The versions whose commits have not been cleaned out, newest first. */
  List<Long> commitVersions() throws IOException {
    try (Stream<FileEntry> files = storage.list(location, COMMIT.asMatchPredicate())) {
      return files
          .flatMap(file -> commitVersion(file.name()).stream())
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }

  /** Whether there is a commit or a checkpoint. Writers make the folder before either. */
  boolean holdsTable() throws IOException {
    try (Stream<FileEntry> files =
        storage.list(location, COMMIT.asMatchPredicate().or(CHECKPOINT.asMatchPredicate()))) {
      return files.findAny().isPresent();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return false;
    }
  }
}
