package dev.tarn.formats.iceberg.rows;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.formats.table.Retention;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.SnapshotUtil;

/** The snapshots and refs of a table that outlive a vacuum. */
final class KeptSnapshots {
  private static final String FLINK_JOB = "flink.job-id";

  /** How long a Flink job may be down, and still find its last commit. */
  private static final Duration FLINK_DOWNTIME = Duration.ofDays(7);

  private final TableMetadata table;
  private final Retention retention;
  private final Set<Long> ids = new HashSet<>();
  private final Set<String> expiredRefs = new TreeSet<>();
  private final List<String> notes = new ArrayList<>();

  KeptSnapshots(TableMetadata table, Retention retention) {
    this.table = table;
    this.retention = retention;
    keepRecent();
    Optional.ofNullable(table.refs().get(SnapshotRef.MAIN_BRANCH))
        .ifPresent(main -> keepRef(SnapshotRef.MAIN_BRANCH, main));
    new TreeMap<>(table.refs()).forEach(this::keepRef);
    keepFlinkCommits();
  }

  boolean contains(Snapshot snapshot) {
    return ids.contains(snapshot.snapshotId());
  }

  /** The tags and branches that have outlived their own limit. */
  Set<String> expiredRefs() {
    return expiredRefs;
  }

  List<String> notes() {
    return notes;
  }

  /** A snapshot's own time says nothing of when it was replaced, least of all after a rollback. */
  private void keepRecent() {
    table.snapshots().stream()
        .filter(snapshot -> retention.covers(timeOf(snapshot)))
        .forEach(snapshot -> ids.add(snapshot.snapshotId()));
    List<HistoryEntry> log = table.snapshotLog();
    for (int i = 1; i < log.size(); i++) {
      if (retention.covers(Instant.ofEpochMilli(log.get(i).timestampMillis()))) {
        ids.add(log.get(i - 1).snapshotId());
      }
    }
  }

  private void keepRef(String name, SnapshotRef ref) {
    boolean isMain = name.equals(SnapshotRef.MAIN_BRANCH);
    long lifetime =
        requireNonNullElse(
            ref.maxRefAgeMs(),
            table.propertyAsLong(TableProperties.MAX_REF_AGE_MS, Long.MAX_VALUE));
    Duration age = Duration.between(timeOf(table.snapshot(ref.snapshotId())), retention.now());
    if (!isMain && age.toMillis() > lifetime) {
      expiredRefs.add(name);
      notes.add("The %s '%s' is past its own retention, and goes.".formatted(kindOf(ref), name));
      return;
    }
    boolean keepsMore = ids.add(ref.snapshotId()) && !isMain;
    keepsMore |= ref.isBranch() && keepAncestors(ref);
    if (keepsMore) {
      notes.add(
          "The %s '%s' keeps earlier versions, with any rows that were deleted since."
              .formatted(kindOf(ref), name));
    }
  }

  /** Says whether the branch's own settings keep any that the age would not. */
  private boolean keepAncestors(SnapshotRef branch) {
    Retention own =
        retention.atLeast(Duration.ofMillis(requireNonNullElse(branch.maxSnapshotAgeMs(), 0L)));
    int fewest =
        requireNonNullElse(
            branch.minSnapshotsToKeep(),
            retention.isNamed()
                ? 1
                : table.propertyAsInt(TableProperties.MIN_SNAPSHOTS_TO_KEEP, 1));
    boolean keepsMore = false;
    List<Snapshot> line = ancestors(branch.snapshotId());
    for (int i = 1; i < line.size(); i++) {
      Instant replaced = timeOf(line.get(i - 1));
      if (i >= fewest && !own.covers(replaced)) {
        break;
      }
      keepsMore |= ids.add(line.get(i).snapshotId()) && !retention.covers(replaced);
    }
    return keepsMore;
  }

  /**
   * A job that restarts walks back from the head of its branch to its last commit, and commits that
   * checkpoint again if it meets a gap first.
   */
  private void keepFlinkCommits() {
    Retention downtime = retention.atLeast(FLINK_DOWNTIME);
    Set<String> holding = new TreeSet<>();
    for (SnapshotRef branch : table.refs().values()) {
      List<Snapshot> line = branch.isBranch() ? ancestors(branch.snapshotId()) : List.of();
      Set<String> jobs = new HashSet<>();
      for (int i = 0; i < line.size(); i++) {
        Map<String, String> summary = requireNonNullElse(line.get(i).summary(), Map.of());
        String job = summary.get(FLINK_JOB);
        if (job == null || !jobs.add(job + " " + summary.get("flink.operator-id"))) {
          continue;
        }
        boolean mayRestart = downtime.covers(timeOf(line.get(i)));
        if (mayRestart || !retention.isNamed()) {
          List<Snapshot> kept = line.subList(mayRestart ? 0 : i, i + 1);
          if (ids.addAll(kept.stream().map(Snapshot::snapshotId).toList())) {
            holding.add(job);
          }
        }
      }
    }
    holding.forEach(
        job ->
            notes.add(
                "The last commit of the Flink job %s stays for its restart, with any rows that were deleted since."
                    .formatted(job)));
  }

  private List<Snapshot> ancestors(long id) {
    List<Snapshot> line = new ArrayList<>();
    SnapshotUtil.ancestorsOf(id, table::snapshot).forEach(line::add);
    return line;
  }

  private static Instant timeOf(Snapshot snapshot) {
    return Instant.ofEpochMilli(snapshot.timestampMillis());
  }

  private static String kindOf(SnapshotRef ref) {
    return ref.isTag() ? "tag" : "branch";
  }
}
