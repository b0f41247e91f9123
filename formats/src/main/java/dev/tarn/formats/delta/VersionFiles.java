package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tarn.api.error.ConflictException;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.RatifiedCommit;
import dev.tarn.storage.Location;
import io.delta.kernel.Snapshot;
import io.delta.kernel.SnapshotBuilder;
import io.delta.kernel.TableManager;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Visits the files that versions name: data, deletion vectors and change files. */
record VersionFiles(DeltaLog log) {
  static final Set<String> ALL = Set.of("add", "cdc", "remove");
  private static final Set<String> ADDED = Set.of("add", "cdc");
  private static final ObjectReader ACTIONS = new ObjectMapper().readerFor(JsonNode.class);

  /** What all versions from {@code oldest} on need. The commits must have been listed before. */
  void visitFrom(long oldest, List<CommitFile> commits, Consumer<String> visitor)
      throws IOException {
    Snapshot first = log.at(oldest);
    visit(first, visitor);
    boolean hasFeed =
        Boolean.parseBoolean(first.getTableProperties().get("delta.enableChangeDataFeed"));
    for (CommitFile commit : commits) {
      if (commit.version() >= oldest) {
        boolean needsRemoved = hasFeed && commit.version() == oldest && feedsOnRemovedFiles(commit);
        visit(commit, needsRemoved ? ALL : ADDED, visitor);
      }
    }
    Snapshot latest = log.latest();
    if (latest.getVersion() != oldest) {
      visit(latest, visitor);
    }
  }

  /** The files of a commit's actions of these kinds. */
  void visit(CommitFile commit, Set<String> kinds, Consumer<String> visitor) throws IOException {
    try (InputStream in = log.folder().storage().open(commit.location());
        MappingIterator<JsonNode> actions = ACTIONS.readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        if (LogCleanup.isPlaceholder(action)) {
          throw new ConflictException(
              "another vacuum has just expired version " + commit.version());
        }
        for (String kind : kinds) {
          JsonNode file = action.path(kind);
          if (file.isObject()) {
            visit(file.required("path").asText(), vectorOf(file.path("deletionVector")), visitor);
          }
        }
      }
    }
  }

  /**
   * Whether the change feed reads the files that a commit removed, as it must without change files.
   */
  private boolean feedsOnRemovedFiles(CommitFile commit) throws IOException {
    boolean removesRows = false;
    try (InputStream in = log.folder().storage().open(commit.location());
        MappingIterator<JsonNode> actions = ACTIONS.readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        if (action.hasNonNull("cdc")) {
          return false;
        }
        removesRows |=
            action.hasNonNull("remove") && action.at("/remove/dataChange").asBoolean(true);
      }
    }
    return removesRows;
  }

  /**
   * What the kept versions of a table need, for the catalog, which has the {@code tail} of one that
   * it manages. Kernel comes last, since it refuses a table with a feature that it does not know.
   *
   * @param bookmark the newest commit that an earlier call has read, as that call gave it
   */
  static String visitKept(
      LogFolder folder,
      @Nullable CommitTail tail,
      @Nullable String bookmark,
      Consumer<String> visitor)
      throws IOException {
    DeltaLog log = new DeltaLog(folder);
    VersionFiles files = new VersionFiles(log);
    List<CommitFile> commits = new LogCleanup(log, Instant.now()).keptCommits();
    String newest = files.bookmark(commits.get(commits.size() - 1));
    for (RatifiedCommit commit : tail == null ? List.<RatifiedCommit>of() : tail.unpublished()) {
      files.visit(
          new CommitFile(commit.version(), folder.staged(commit.fileName())), ADDED, visitor);
    }
    for (int i = commits.size() - 1; i >= 0; i--) {
      if (bookmark != null && bookmark.equals(files.bookmark(commits.get(i)))) {
        return newest;
      }
      files.visit(commits.get(i), ADDED, visitor);
    }
    if (commits.get(0).version() > 0) {
      SnapshotBuilder snapshots =
          tail == null ? TableManager.loadSnapshot(log.url()) : CatalogLog.snapshots(folder, tail);
      files.visit(snapshots.atVersion(commits.get(0).version()).build(log.engine()), visitor);
    }
    return newest;
  }

  /** The time tells a commit from that of another log in the same folder. */
  private String bookmark(CommitFile commit) throws IOException {
    return commit.version() + "@" + log.folder().storage().describe(commit.location()).modified();
  }

  private void visit(Snapshot snapshot, Consumer<String> visitor) throws IOException {
    LiveFile.forEach(
        snapshot, log.engine(), file -> visit(file.path(), file.deletionVector(), visitor));
  }

  private void visit(String uri, @Nullable DeletionVector vector, Consumer<String> visitor) {
    visitor.accept(log.folder().literal(uri));
    if (vector == null) {
      return;
    }
    if (vector.storageType().equals("p")) {
      visitor.accept(log.folder().literal(vector.pathOrInlineDv()));
    } else {
      vector.url(log.url()).map(log::locate).map(Location::toLiteral).ifPresent(visitor);
    }
  }

  private static @Nullable DeletionVector vectorOf(JsonNode json) {
    return json.isObject()
        ? new DeletionVector(
            json.required("storageType").asText(),
            json.required("pathOrInlineDv").asText(),
            null,
            0,
            0)
        : null;
  }
}
