package dev.tarn.formats.paimon;

import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.table.Deletions;
import dev.tarn.formats.table.Retention;
import dev.tarn.storage.FileEntry;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.tag.Tag;
import org.apache.paimon.utils.ChangelogManager;

/**
 * The snapshots of one branch, and the changelogs that have outlived theirs. Paimon's own listings
 * pass over what they cannot read, so these are read from the files.
 */
record BranchVersions(TableFolder folder, List<Version> versions) {
  /** A snapshot, or a changelog. */
  record Version(Snapshot snapshot, Location file, String text) {
    long id() {
      return snapshot.id();
    }

    boolean isChangelog() {
      return file.lastSegment().startsWith("changelog-");
    }
  }

  /** Oldest first. */
  static BranchVersions of(TableFolder folder) throws IOException {
    List<Version> versions = new ArrayList<>();
    for (String kind : List.of("changelog", "snapshot")) {
      for (Location file : list(folder, kind, kind + "-\\d+")) {
        String text = folder.storage().readString(file);
        versions.add(new Version(Snapshot.fromJson(text), file, text));
      }
    }
    versions.sort(Comparator.comparingLong(Version::id));
    return new BranchVersions(folder, versions);
  }

  /** The tags of a branch, by name. */
  static Map<String, Snapshot> tags(TableFolder folder) throws IOException {
    Map<String, Snapshot> tags = new TreeMap<>();
    for (Location file : list(folder, "tag", "tag-.*")) {
      tags.put(
          file.lastSegment().substring("tag-".length()),
          Tag.fromJson(folder.storage().readString(file)));
    }
    return tags;
  }

  /** How many of the oldest are past their time, and come before {@code keepFrom}. */
  int expiring(Retention retention, int fewest, long keepFrom) {
    int count = 0;
    long latest = versions.isEmpty() ? 0 : versions.get(versions.size() - 1).id();
    while (count < versions.size()
        && versions.get(count).id() < Math.min(keepFrom, latest - fewest + 1)
        && !retention.covers(
            Instant.ofEpochMilli(versions.get(count + 1).snapshot().timeMillis()))) {
      count++;
    }
    return count;
  }

  /** Deletes the oldest first, so that those which stay never have a gap. */
  void expire(int count) throws IOException {
    if (count == 0) {
      return;
    }
    Storage storage = folder.storage();
    Version firstKept = versions.get(count);
    for (Version version : versions.subList(0, count)) {
      requireStill(firstKept);
      storage.deleteDurably(version.file());
      try {
        requireStill(firstKept);
      } catch (ConflictException e) {
        // A rollback deletes from the other end, and may have counted on this one.
        if (!version.isChangelog() && folder.snapshots().snapshotIdStream().findAny().isEmpty()) {
          storage.write(version.file(), WriteMode.IF_ABSENT, version.text());
        }
        throw e;
      }
      if (version.file().isLocal()) {
        storage.delete(Deletions.checksumOf(version.file()));
      }
    }
    ChangelogManager changelogs = new ChangelogManager(folder.io(), folder.path(), folder.branch());
    if (firstKept.isChangelog()) {
      changelogs.commitLongLivedChangelogEarliestHint(firstKept.id());
      return;
    }
    folder.snapshots().commitEarliestHint(firstKept.id());
    if (versions.get(0).isChangelog()) {
      changelogs.deleteEarliestHint();
      changelogs.deleteLatestHint();
    }
  }

  private void requireStill(Version kept) throws IOException {
    try {
      if (folder.storage().readString(kept.file()).equals(kept.text())) {
        return;
      }
    } catch (NoSuchFileException e) {
      // The same as if it were another.
    }
    throw new ConflictException("it was rolled back or expired during the vacuum; try again");
  }

  static List<Location> list(TableFolder folder, String subfolder, String names)
      throws IOException {
    String path = (folder.isMain() ? "" : "branch/branch-" + folder.branch() + "/") + subfolder;
    Storage storage = folder.storage();
    Location location = folder.location().resolve(path);
    if (!storage.canonical(location).equals(storage.canonical(folder.location()).resolve(path))) {
      throw new UnsupportedException(
          "%s is a link, and a vacuum follows none".formatted(location.display()));
    }
    try (Stream<FileEntry> files =
        storage.list(location, Pattern.compile(names).asMatchPredicate())) {
      return files.map(FileEntry::location).toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
