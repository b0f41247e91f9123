package dev.tarn.formats.paimon;

import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.iceberg.SnapshotWalk;
import dev.tarn.formats.paimon.BranchVersions.Version;
import dev.tarn.formats.table.Cleanup;
import dev.tarn.formats.table.Expiry;
import dev.tarn.formats.table.FileMarks;
import dev.tarn.formats.table.Retention;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The vacuum of a Paimon table. Paimon's own expiry deletes a snapshot's files before the snapshot,
 * and knows nothing of other branches. This deletes the snapshots alone, and reads all branches.
 */
record PaimonCleanup(TableFolder folder, CoreOptions options) implements Cleanup {
  private static final Pattern NAMED_BY_SNAPSHOTS =
      Pattern.compile("(?:manifest|index|statistics|(?:.*/)?bucket-(?:-?\\d+|postpone))/[^/]+");

  static PaimonCleanup of(TableFolder folder) {
    TableSchema schema = folder.schema();
    if (schema.fields().stream()
        .anyMatch(field -> field.type().asSQLString().matches("(?s).*\\bBLOB\\b.*"))) {
      throw new UnsupportedException(
          "it has a BLOB column, whose values may name files that no manifest does; use Flink or Spark");
    }
    return new PaimonCleanup(folder, new CoreOptions(schema.options()));
  }

  @Override
  public Storage storage() {
    return folder.storage();
  }

  @Override
  public Duration retention() {
    return Collections.max(List.of(options.snapshotTimeRetain(), options.changelogTimeRetain()));
  }

  /** Manifests list removed files until they are merged. */
  @Override
  public void forgetRemovedFiles() throws IOException {
    Snapshot latest = folder.snapshots().latestSnapshot();
    if (latest == null) {
      return;
    }
    Map<String, String> quiet = new HashMap<>(folder.table().options());
    quiet.put(CoreOptions.WRITE_ONLY.key(), "true");
    FileStoreTable table = folder.table(folder.schema(), quiet);
    boolean listsRemoved =
        table.store().manifestListFactory().create().readDataManifests(latest).stream()
            .anyMatch(manifest -> manifest.numDeletedFiles() > 0);
    if (!listsRemoved) {
      return;
    }
    folder.requireExclusiveWrites();
    TableCommitImpl commit = table.newCommit("tarn-" + UUID.randomUUID());
    try {
      commit.compactManifests();
    } finally {
      IOUtils.closeQuietly(commit);
    }
  }

  @Override
  public Expiry plan(Retention retention) throws IOException {
    Map<BranchVersions, Integer> expiring = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    long oldest = 0;
    for (TableFolder branch : branches()) {
      BranchVersions versions = BranchVersions.of(branch);
      int count = expiring(versions, retention, notes);
      expiring.put(versions, count);
      if (branch.isMain() && !versions.versions().isEmpty()) {
        long first = versions.versions().get(count).id();
        oldest = first > Snapshot.FIRST_SNAPSHOT_ID ? first : 0;
      }
    }
    return new Plan(this, expiring, oldest, notes);
  }

  /**
   * A rollback turns a tag into a snapshot, and a new tag does the reverse, so tags are read on
   * both sides.
   */
  @Override
  public void markNeeded(FileMarks marks) throws IOException {
    markTags(folder, marks);
    markVersions(BranchVersions.of(folder), 0, marks);
    for (TableFolder branch : branches()) {
      markTags(branch, marks);
      if (!branch.isMain()) {
        markVersions(BranchVersions.of(branch), 0, marks);
      }
    }
    SnapshotWalk.visitConversion(storage(), folder.location(), marks::needed);
  }

  @Override
  public boolean isLitter(String path) {
    return NAMED_BY_SNAPSHOTS.matcher(path).matches()
        && !Cleanup.isHidden(path)
        && !path.startsWith("branch/");
  }

  private int expiring(BranchVersions versions, Retention retention, List<String> notes)
      throws IOException {
    TableFolder branch = versions.folder();
    Options own = branch.table().coreOptions().toConfiguration();
    int fewest =
        retention.isNamed()
            ? 1
            : Stream.of(
                    CoreOptions.SNAPSHOT_NUM_RETAINED_MIN, CoreOptions.CHANGELOG_NUM_RETAINED_MIN)
                .filter(own::contains)
                .map(own::get)
                .reduce(1, Math::max);
    Retention aged = retention.isNamed() ? retention : retention.atLeast(of(branch).retention());
    int due =
        versions.expiring(aged, fewest, branch.isMain() ? retention.keepFrom() : Long.MAX_VALUE);
    int count = due;
    for (Map.Entry<String, Long> consumer :
        new TreeMap<>(branch.consumers().consumers()).entrySet()) {
      int read = versions.expiring(aged, fewest, consumer.getValue());
      if (read < due) {
        notes.add(holding("consumer", consumer.getKey()));
        count = Math.min(count, read);
      }
    }
    long oldest = versions.versions().isEmpty() ? 0 : versions.versions().get(count).id();
    BranchVersions.tags(branch)
        .forEach(
            (name, tagged) -> {
              if (tagged.id() < oldest) {
                notes.add(holding("tag", name));
              }
            });
    if (!branch.isMain() && !versions.versions().isEmpty()) {
      notes.add(holding("branch", branch.branch()));
    }
    return count;
  }

  private static String holding(String kind, String name) {
    return "The %s '%s' keeps earlier versions, with any rows that were deleted since."
        .formatted(kind, name);
  }

  /**
   * The main one comes first. One without a schema is being made, or is damaged, and fails what
   * follows.
   */
  private List<TableFolder> branches() throws IOException {
    List<TableFolder> branches = new ArrayList<>(List.of(folder));
    for (Location branch : BranchVersions.list(folder, "branch", "branch-.+")) {
      TableFolder other = folder.on(branch.lastSegment().substring("branch-".length()));
      if (!RefActions.exists(other)) {
        throw new StorageException(
            "its branch '%s' has no schema; delete %s if that is what a failed creation left"
                .formatted(other.branch(), branch.display()));
      }
      branches.add(other);
    }
    return branches;
  }

  private static void markTags(TableFolder branch, FileMarks marks) throws IOException {
    NamedFiles files = new NamedFiles(branch.table(), marks::needed);
    for (Snapshot tagged : BranchVersions.tags(branch).values()) {
      files.visitContents(tagged);
      ifPresent(() -> files.visitAdded(tagged.changelogManifestList()));
    }
  }

  private static void markVersions(BranchVersions branch, int expiring, FileMarks marks)
      throws IOException {
    FileStoreTable table = branch.folder().table();
    List<Version> versions = branch.versions();
    NamedFiles needed = new NamedFiles(table, marks::needed);
    for (int i = expiring; i < versions.size(); i++) {
      visit(needed, versions.get(i), i > expiring ? versions.get(i - 1) : null);
    }
    NamedFiles retired = new NamedFiles(table, marks::retired);
    for (int i = 0; i < expiring; i++) {
      Version version = versions.get(i);
      Version previous = i > 0 ? versions.get(i - 1) : null;
      ifPresent(() -> visit(retired, version, previous));
      marks.record(version.file().toLiteral());
    }
  }

  private static void visit(NamedFiles files, Version version, @Nullable Version previous)
      throws IOException {
    Snapshot snapshot = version.snapshot();
    if (version.isChangelog()) {
      // Paimon keeps these only where the commit's own files are its changelog.
      ifPresent(() -> files.visitAdded(snapshot.deltaManifestList()));
      ifPresent(() -> files.visitAdditions(snapshot));
      files.visitAdded(snapshot.changelogManifestList());
    } else if (previous == null || previous.isChangelog() || previous.id() != version.id() - 1) {
      files.visitContents(snapshot);
      files.visitAdded(snapshot.deltaManifestList());
      // The first snapshot of a branch comes from a tag, which does not keep its changelog.
      ifPresent(() -> files.visitAdded(snapshot.changelogManifestList()));
    } else {
      files.visitAdditions(snapshot);
      files.visitAdded(snapshot.changelogManifestList());
    }
  }

  private interface Visit {
    void run() throws IOException;
  }

  /** For files that Paimon's own expiry may rightly have deleted. */
  private static void ifPresent(Visit visit) throws IOException {
    try {
      visit.run();
    } catch (FileNotFoundException e) {
      // What they named is left to be found as orphans.
    }
  }

  private record Plan(
      PaimonCleanup table, Map<BranchVersions, Integer> expiring, long oldest, List<String> notes)
      implements Expiry {
    @Override
    public long versions() {
      return expiring.values().stream().mapToLong(Integer::longValue).sum();
    }

    @Override
    public OptionalLong oldestKept() {
      return OptionalLong.of(oldest);
    }

    @Override
    public void mark(FileMarks marks) throws IOException {
      for (Map.Entry<BranchVersions, Integer> branch : expiring.entrySet()) {
        markVersions(branch.getKey(), branch.getValue(), marks);
        markTags(branch.getKey().folder(), marks);
      }
      SnapshotWalk.visitConversion(table.storage(), table.folder().location(), marks::needed);
    }

    @Override
    public void commit(boolean deletesFiles) throws IOException {
      for (Map.Entry<BranchVersions, Integer> branch : expiring.entrySet()) {
        branch.getKey().expire(branch.getValue());
      }
    }
  }
}
