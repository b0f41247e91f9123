package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.delta.kernel.CommitDescription;
import dev.tarn.formats.delta.kernel.LogStart;
import dev.tarn.formats.delta.kernel.LoggedMetadata;
import dev.tarn.formats.delta.kernel.ValueRules;
import dev.tarn.formats.delta.kernel.VersionRetention;
import dev.tarn.formats.iceberg.SnapshotWalk;
import dev.tarn.formats.table.Cleanup;
import dev.tarn.formats.table.Expiry;
import dev.tarn.formats.table.FileMarks;
import dev.tarn.formats.table.Retention;
import dev.tarn.formats.table.Timeline;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The vacuum of a Delta table. It records which versions have expired, and then makes an empty
 * commit. A restore that began before the record loses to that commit, or is seen.
 */
final class DeltaCleanup implements Cleanup {
  /** What writers leave of a commit or a checkpoint that they did not finish. */
  private static final Pattern UNFINISHED = Pattern.compile("_delta_log/(?:\\.tmp/)?[^/]*\\.tmp");

  private final DeltaLog log;
  private final Supplier<String> user;
  private final Snapshot first;
  private final ExpiredVersions expired;
  private final VersionFiles files;

  /** A version whose commit holds no values. */
  private long blank = Long.MAX_VALUE;

  DeltaCleanup(DeltaLog log, Supplier<String> user) {
    this.log = log;
    this.user = user;
    this.first = log.latest();
    this.expired = new ExpiredVersions(log.folder());
    this.files = new VersionFiles(log);
    DeltaLog.ifSupported(
        () -> {
          LogStart.requireWritable(ValueRules.hiddenIn(first, log.engine()));
          return first;
        });
    if (log instanceof CatalogLog
        && first
            .getTableProperties()
            .getOrDefault("delta.universalFormat.enabledFormats", "")
            .contains("iceberg")) {
      throw new UnsupportedException(
          "each of its commits needs Iceberg metadata (UniForm), which Tarn does not write; use an engine such as Spark");
    }
  }

  @Override
  public Storage storage() {
    return log.folder().storage();
  }

  @Override
  public Duration retention() {
    return VersionRetention.ofFiles(first);
  }

  /** The oldest commit of a log always stays, and that of a DELETE quotes its condition. */
  @Override
  public void forgetRemovedFiles() throws IOException {
    blank = erasedAt(new LogCleanup(log, Instant.now()).readableCommits()).orElse(-1L);
    if (blank < 0) {
      blank = commitNothing("VACUUM START");
    }
  }

  @Override
  public Expiry plan(Retention retention) throws IOException {
    LogCleanup logFiles = new LogCleanup(log, retention.now());
    List<CommitFile> commits = logFiles.readableCommits();
    long before = oldestKept(commits);
    Retention bounded =
        retention.erases()
            ? retention.keepingFrom(Math.min(retention.keepFrom(), erasedAt(commits).orElse(blank)))
            : retention;
    long oldest = firstCovered(commits, before, bounded);
    long start = commits.get(0).version();
    if (cleansLog()) {
      start =
          retention.isNamed()
              ? oldest
              : firstCovered(
                  commits,
                  start,
                  bounded.keepingFrom(oldest).atLeast(VersionRetention.ofLog(first)));
    }
    return new Plan(
        logFiles,
        commits,
        before,
        oldest,
        start,
        cleansLog() ? logFiles.needlessFrom(start) : List.of());
  }

  @Override
  public void markNeeded(FileMarks marks) throws IOException {
    if (!LoggedMetadata.of(log.latest()).id().equals(LoggedMetadata.of(first).id())) {
      throw new ConflictException("it was replaced during the vacuum; try again");
    }
    List<CommitFile> commits = new LogCleanup(log, Instant.now()).keptCommits();
    markNeeded(commits.get(0).version(), commits, marks);
  }

  private void markNeeded(long oldest, List<CommitFile> commits, FileMarks marks)
      throws IOException {
    files.visitFrom(oldest, commits, marks::needed);
    SnapshotWalk.visitConversion(storage(), log.folder().table(), marks::needed);
  }

  @Override
  public boolean isLitter(String path) {
    return UNFINISHED.matcher(path).matches()
        || !(path.startsWith("metadata/")
            || Cleanup.isHidden(path.replaceFirst("^_change_data/", "")));
  }

  private boolean cleansLog() {
    return Boolean.parseBoolean(
        first.getTableProperties().getOrDefault("delta.enableExpiredLogCleanup", "true"));
  }

  private long oldestKept(List<CommitFile> commits) throws IOException {
    return Math.max(commits.get(0).version(), expired.oldestKept(latest(commits)));
  }

  /** The first version of a log that has nothing but the commits of an earlier erasure. */
  private Optional<Long> erasedAt(List<CommitFile> commits) throws IOException {
    for (CommitFile commit : commits) {
      JsonNode info = History.commitInfo(log.folder(), commit.location());
      if (!info.path("operation")
          .asText()
          .startsWith(commit.equals(commits.get(0)) ? "VACUUM START" : "VACUUM")) {
        return Optional.empty();
      }
    }
    return Optional.of(commits.get(0).version());
  }

  /** The first version from {@code from} on that has not been replaced for too long. */
  private long firstCovered(List<CommitFile> commits, long from, Retention retention) {
    long oldest = from;
    long last = Math.min(latest(commits), retention.keepFrom());
    if (retention.erases()) {
      return Math.max(from, last);
    }
    Iterator<Timeline.Entry> successors =
        History.timeline(
            log.folder(), commits.stream().filter(commit -> commit.version() > from).toList());
    while (oldest < last && !retention.covers(successors.next().at())) {
      oldest++;
    }
    return oldest;
  }

  private static long latest(List<CommitFile> commits) {
    return commits.get(commits.size() - 1).version();
  }

  /** It runs no hooks, since the checkpoint that one may write would have tombstones. */
  private long commitNothing(String operation) throws IOException {
    for (int attempt = 0; attempt < log.maxAttempts(); attempt++) {
      LogCommitter committer = log.committer();
      Transaction transaction = DeltaCompaction.transaction(log, log.latest(committer));
      Commit commit = Commit.of(log, transaction, committer);
      commit.describeAs(new CommitDescription(operation, user.get(), Map.of(), Map.of()));
      Optional<Long> version = commit.attempt(List.of(), List.of());
      if (version.isPresent()) {
        if (log instanceof CatalogLog catalog) {
          catalog.publish(catalog.tail());
        }
        return version.get();
      }
    }
    throw new ConflictException("other writers kept changing it; try again");
  }

  private final class Plan implements Expiry {
    private final LogCleanup logFiles;
    private final List<CommitFile> commits;
    private final long before;
    private final long oldest;
    private final long logStart;
    private final List<Location> needless;

    Plan(
        LogCleanup logFiles,
        List<CommitFile> commits,
        long before,
        long oldest,
        long logStart,
        List<Location> needless) {
      this.logFiles = logFiles;
      this.commits = commits;
      this.before = before;
      this.oldest = oldest;
      this.logStart = logStart;
      this.needless = needless;
    }

    @Override
    public long versions() {
      return oldest - before;
    }

    @Override
    public OptionalLong oldestKept() {
      return OptionalLong.of(oldest);
    }

    @Override
    public List<String> notes() {
      return cleansLog()
          ? List.of()
          : List.of(
              "It has delta.enableExpiredLogCleanup=false, so its log stays, with the statistics of deleted files.");
    }

    @Override
    public void mark(FileMarks marks) throws IOException {
      markNeeded(oldest, commits, marks);
      for (CommitFile commit : commits) {
        if (commit.version() >= before && commit.version() <= oldest) {
          files.visit(commit, VersionFiles.ALL, marks::retired);
        }
      }
      needless.forEach(file -> marks.record(file.toLiteral()));
    }

    @Override
    public void commit(boolean deletesFiles) throws IOException {
      if (oldest > before) {
        expired.expireBefore(oldest);
      }
      if (deletesFiles) {
        commitNothing("VACUUM END");
      }
      if (cleansLog()) {
        logFiles.startAt(logStart, needless);
      }
    }
  }
}
