package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.delta.kernel.LogStart;
import dev.tarn.formats.table.Deletions;
import dev.tarn.formats.table.Retention;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files of a log at one moment, and the removal of those before a checkpoint.
 *
 * <p>A writer commits by creating the file after the last that it read. Were that file deleted
 * meanwhile, it would succeed, and nobody would ever see its rows. So a commit of the last day is
 * not deleted, but replaced with a placeholder, whose protocol makes such a writer fail.
 */
final class LogCleanup {
  private static final String FEATURE = "expiredByVacuum";
  private static final String PLACEHOLDER =
      "{\"commitInfo\":{\"operation\":\"EXPIRED\"}}\n"
          + "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[\"%1$s\"],\"writerFeatures\":[\"%1$s\"]}}\n"
              .formatted(FEATURE);
  private static final Pattern VERSIONED = Pattern.compile("(0\\d{19})\\.(.+)");

  private final DeltaLog log;
  private final Storage storage;
  private final Instant youngSince;
  private final List<LogFile> files;
  private final List<LogFile> staged;
  private final List<FileEntry> sidecars;

  /** A file whose name begins with a version. */
  private record LogFile(long version, String kind, FileEntry entry) {
    boolean isCommit() {
      return kind.equals("json");
    }

    boolean isCheckpoint() {
      return kind.startsWith("checkpoint.");
    }

    /**
     * A compaction holds the actions of its first version too, and is of use only after a
     * checkpoint.
     */
    boolean goesWith(long checkpoint) {
      return kind.endsWith(".compacted.json")
          ? version <= checkpoint
          : version < checkpoint && (isCommit() || isCheckpoint() || kind.equals("crc"));
    }
  }

  LogCleanup(DeltaLog log, Instant now) throws IOException {
    this.log = log;
    this.storage = log.folder().storage();
    this.youngSince = now.minus(Retention.WRITERS_TIME);
    this.files = versioned(list(""));
    this.staged = log instanceof CatalogLog ? versioned(list("_staged_commits")) : List.of();
    this.sidecars = list("_sidecars");
  }

  static boolean isPlaceholder(JsonNode action) {
    return FEATURE.equals(action.at("/protocol/readerFeatures/0").textValue());
  }

  /** The commits of the versions that the log can still give, oldest first. */
  List<CommitFile> readableCommits() throws IOException {
    long blank = -1;
    for (int i = files.size() - 1; i >= 0 && blank < 0; i--) {
      blank = isPlaceholder(files.get(i)) ? files.get(i).version() : -1;
    }
    Deque<CommitFile> unbroken = new ArrayDeque<>();
    for (CommitFile commit : log.commits()) {
      if (commit.version() <= blank
          || (!unbroken.isEmpty() && commit.version() != unbroken.getFirst().version() - 1)) {
        break;
      }
      unbroken.addFirst(commit);
    }
    long start = unbroken.isEmpty() ? 0 : unbroken.getFirst().version();
    long base =
        start == 0
            ? 0
            : files.stream()
                .filter(file -> file.isCheckpoint() && file.version() >= start - 1)
                .mapToLong(LogFile::version)
                .min()
                .orElse(Long.MAX_VALUE);
    List<CommitFile> readable =
        unbroken.stream().filter(commit -> commit.version() >= base).toList();
    if (readable.isEmpty()) {
      throw new StorageException(
          "its log has a gap that no checkpoint bridges; restore the missing commits");
    }
    return readable;
  }

  /** Those of them whose versions no vacuum has expired. */
  List<CommitFile> keptCommits() throws IOException {
    List<CommitFile> commits = readableCommits();
    long oldest =
        new ExpiredVersions(log.folder()).oldestKept(commits.get(commits.size() - 1).version());
    return commits.stream().filter(commit -> commit.version() >= oldest).toList();
  }

  /** What is deleted once there is a checkpoint of this version. */
  List<Location> needlessFrom(long checkpoint) throws IOException {
    List<Location> needless = new ArrayList<>();
    files.stream()
        .filter(file -> file.goesWith(checkpoint) && !holdsPlace(file))
        .forEach(file -> needless.add(file.entry().location()));
    staged.stream()
        .filter(file -> file.version() <= checkpoint)
        .forEach(file -> needless.add(file.entry().location()));
    if (!sidecars.isEmpty()) {
      Set<String> kept = new HashSet<>();
      Set<String> retired = new HashSet<>();
      for (LogFile file : files) {
        if (file.isCheckpoint()) {
          (file.goesWith(checkpoint) ? retired : kept)
              .addAll(LogStart.sidecars(log.engine(), KernelFileIO.url(file.entry().location())));
        }
      }
      // A young one that nothing names may be part of a checkpoint in the making.
      sidecars.stream()
          .filter(file -> !kept.contains(file.name()))
          .filter(file -> retired.contains(file.name()) || file.modified().isBefore(youngSince))
          .forEach(file -> needless.add(file.location()));
    }
    return needless;
  }

  /** Makes a version the first of the log. */
  void startAt(long version, List<Location> needless) throws IOException {
    List<Location> blanked = new ArrayList<>();
    for (LogFile file : files) {
      if (file.goesWith(version) && holdsPlace(file) && !isPlaceholder(file)) {
        blanked.add(file.entry().location());
      }
    }
    if (needless.isEmpty() && blanked.isEmpty()) {
      return;
    }
    if (log instanceof CatalogLog catalog) {
      catalog.publish(catalog.tail());
    }
    Location hint = log.folder().location().resolve("_last_checkpoint");
    deleteChecksums(List.of(hint));
    if (version > 0) {
      LogStart.moveTo(log.at(version), log.engine());
    }
    deleteChecksums(blanked);
    deleteChecksums(needless);
    for (Location commit : blanked) {
      storage.write(commit, WriteMode.REPLACE, PLACEHOLDER);
    }
    Deletions.all(storage, needless);
  }

  private boolean isPlaceholder(LogFile file) throws IOException {
    try {
      return file.isCommit()
          && file.entry().size() == PLACEHOLDER.length()
          && storage.readString(file.entry().location()).equals(PLACEHOLDER);
    } catch (NoSuchFileException e) {
      throw new ConflictException("another vacuum has just expired version " + file.version());
    }
  }

  /**
   * A catalog gives out no version twice. And while the first commit is there, readers take the log
   * for whole.
   */
  private boolean holdsPlace(LogFile file) {
    return file.isCommit()
        && file.version() > 0
        && !(log instanceof CatalogLog)
        && file.entry().modified().isAfter(youngSince);
  }

  private void deleteChecksums(List<Location> of) throws IOException {
    Deletions.all(
        storage, of.stream().filter(Location::isLocal).map(Deletions::checksumOf).toList());
  }

  private List<FileEntry> list(String subfolder) throws IOException {
    Location folder = log.folder().location().resolve(subfolder);
    Location own = storage.canonical(log.folder().table()).resolve("_delta_log").resolve(subfolder);
    if (!storage.canonical(folder).equals(own)) {
      throw new UnsupportedException(
          "%s is a link, and a vacuum follows none".formatted(folder.display()));
    }
    try (Stream<FileEntry> entries = storage.list(folder, name -> !name.startsWith("."))) {
      return entries.filter(FileEntry::isFile).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private static List<LogFile> versioned(List<FileEntry> entries) {
    List<LogFile> found = new ArrayList<>();
    for (FileEntry entry : entries) {
      Matcher name = VERSIONED.matcher(entry.name());
      if (name.matches()) {
        found.add(new LogFile(Long.parseLong(name.group(1)), name.group(2), entry));
      }
    }
    found.sort(Comparator.comparingLong(LogFile::version));
    return found;
  }
}
