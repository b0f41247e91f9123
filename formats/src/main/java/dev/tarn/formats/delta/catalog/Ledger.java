package dev.tarn.formats.delta.catalog;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.TableState;
import dev.tarn.json.delta.CommitTail;
import dev.tarn.json.delta.DeltaConflict;
import dev.tarn.json.delta.RatifiedCommit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The commits that the catalog has accepted for a table. It is kept in the table's marks, whose
 * keys are part of the store's format.
 *
 * @param recent the unpublished commits and some before them, oldest first
 */
record Ledger(UUID tableId, long published, List<RatifiedCommit> recent) {
  /** A commit that is sent again is recognised while it is among this many. */
  private static final int REMEMBERED = 32;

  static final String TABLE = "ledger.table";
  private static final String PUBLISHED = "ledger.published";
  private static final String COMMIT = "ledger.commit.";

  /** That of a new table, whose version 0 its client wrote straight into the log. */
  static Ledger start(UUID tableId) {
    return new Ledger(tableId, 0, List.of());
  }

  static Optional<Ledger> of(TableState state) {
    Map<String, String> marks = state.marks();
    return Optional.ofNullable(marks.get(TABLE))
        .map(
            id ->
                new Ledger(
                    UUID.fromString(id),
                    Long.parseLong(marks.getOrDefault(PUBLISHED, "0")),
                    marks.entrySet().stream()
                        .filter(mark -> mark.getKey().startsWith(COMMIT))
                        .map(Ledger::commitIn)
                        .sorted(Comparator.comparingLong(RatifiedCommit::version))
                        .toList()));
  }

  void storeIn(Map<String, String> marks) {
    marks.keySet().removeIf(key -> key.startsWith(COMMIT));
    marks.put(TABLE, tableId.toString());
    marks.put(PUBLISHED, Long.toString(published));
    recent.forEach(
        commit ->
            marks.put(
                COMMIT + commit.version(),
                "%s %s %s %s"
                    .formatted(
                        commit.timestamp(),
                        commit.fileSize(),
                        commit.fileModified(),
                        commit.fileName())));
  }

  long latest() {
    return recent.isEmpty() ? 0 : recent.get(recent.size() - 1).version();
  }

  CommitTail tail() {
    return new CommitTail(
        latest(), recent.stream().filter(commit -> commit.version() > published).toList());
  }

  boolean holds(RatifiedCommit commit) {
    return recent.stream()
        .anyMatch(
            held ->
                held.version() == commit.version() && held.fileName().equals(commit.fileName()));
  }

  /** Refuses a commit that is not the next. */
  void requireNext(RatifiedCommit commit) {
    if (commit.version() <= latest()) {
      throw DeltaConflict.VERSION.failure(
          "Version %s is taken, and the table is at version %s. Load it, and commit again."
              .formatted(commit.version(), latest()));
    }
    if (commit.version() != latest() + 1) {
      throw new InvalidArgumentException(
          "The table is at version %s, so the next commit must be %s, not %s."
              .formatted(latest(), latest() + 1, commit.version()));
    }
  }

  /** Adds the next commit. */
  Ledger with(RatifiedCommit commit) {
    if (latest() - published >= CommitTail.MAX_UNPUBLISHED) {
      throw DeltaConflict.BACKLOG.failure(
          "The table has %s unpublished commits, which is the most. Copy them into its _delta_log, report that, and commit again."
              .formatted(CommitTail.MAX_UNPUBLISHED));
    }
    return new Ledger(
        tableId,
        published,
        Stream.concat(recent.stream().skip(recent.size() < REMEMBERED ? 0 : 1), Stream.of(commit))
            .toList());
  }

  /** Reports may come in any order, so one of an older version changes nothing. */
  Ledger publishedUpTo(long version) {
    if (version > latest()) {
      throw new InvalidArgumentException(
          "Version %s cannot have been published, as the table is at version %s."
              .formatted(version, latest()));
    }
    return new Ledger(tableId, Math.max(published, version), recent);
  }

  private static RatifiedCommit commitIn(Map.Entry<String, String> mark) {
    String[] parts = mark.getValue().split(" ", 4);
    return new RatifiedCommit(
        Long.parseLong(mark.getKey().substring(COMMIT.length())),
        Long.parseLong(parts[0]),
        parts[3],
        Long.parseLong(parts[1]),
        Long.parseLong(parts[2]));
  }
}
