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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Visits the files that versions name: data, deletion vectors and change files. */
record VersionFiles(DeltaLog log) {
  static final Set<String> ALL = Set.of("add", "cdc", "remove");
  private static final Set<String> ADDED = Set.of("add", "cdc");
  private static final int MAX_PEEKED_COMMITS = 50;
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
   * Whether the versions after {@code seen} have brought in files from outside the table's folder,
   * as a shallow clone does. All the files of such a commit are, so its first one tells.
   */
  boolean reachesOut(long seen, long latest) {
    try {
      if (latest - seen > MAX_PEEKED_COMMITS || (seen < 0 && !log.folder().hasCommit(0))) {
        AtomicBoolean found = new AtomicBoolean();
        visit(log.latest(), file -> found.compareAndSet(false, isOutside(file)));
        return found.get();
      }
      for (long version = seen + 1; version <= latest; version++) {
        if (firstAdded(version).filter(this::isOutside).isPresent()) {
          return true;
        }
      }
      return false;
    } catch (IOException | RuntimeException e) {
      // The table must load all the same. Were it marked, it would stop the vacuum of every other.
      return false;
    }
  }

  private Optional<String> firstAdded(long version) throws IOException {
    try (InputStream in = log.folder().storage().open(log.folder().commit(version));
        MappingIterator<JsonNode> actions = ACTIONS.readValues(in)) {
      while (actions.hasNextValue()) {
        String path = actions.nextValue().at("/add/path").textValue();
        if (path != null) {
          return Optional.of(log.folder().literal(path));
        }
      }
      return Optional.empty();
    }
  }

  /**
   * What the kept versions of a table need, for the catalog, which has the {@code tail} of one that
   * it manages.
   */
  static void visitKept(LogFolder folder, @Nullable CommitTail tail, Consumer<String> visitor)
      throws IOException {
    DeltaLog log = new DeltaLog(folder);
    VersionFiles files = new VersionFiles(log);
    List<CommitFile> commits = new LogCleanup(log, Instant.now()).keptCommits();
    SnapshotBuilder snapshots =
        tail == null ? TableManager.loadSnapshot(log.url()) : CatalogLog.snapshots(folder, tail);
    files.visit(snapshots.atVersion(commits.get(0).version()).build(log.engine()), visitor);
    for (CommitFile commit : commits) {
      files.visit(commit, ADDED, visitor);
    }
    for (RatifiedCommit commit : tail == null ? List.<RatifiedCommit>of() : tail.unpublished()) {
      files.visit(
          new CommitFile(commit.version(), folder.staged(commit.fileName())), ADDED, visitor);
    }
  }

  private void visit(Snapshot snapshot, Consumer<String> visitor) throws IOException {
    LiveFile.forEach(
        snapshot, log.engine(), file -> visit(file.path(), file.deletionVector(), visitor));
  }

  private boolean isOutside(String file) {
    return Location.tryParseLiteral(file).filter(log.folder().table()::contains).isEmpty();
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
