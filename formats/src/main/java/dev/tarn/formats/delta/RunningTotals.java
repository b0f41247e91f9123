package dev.tarn.formats.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.VersionSize;
import dev.tarn.formats.delta.kernel.DeletionVector;
import dev.tarn.formats.delta.kernel.LiveFile;
import dev.tarn.formats.table.RowCounts;
import io.delta.kernel.exceptions.KernelException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table's history, with the rows that each version added and removed, and the size after it.
 * Delta need record none of these, so the commits are replayed from the oldest.
 */
final class RunningTotals {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final DeltaLog log;
  private final Map<String, Size> live = new HashMap<>();

  /** Whether {@link #live} has all of the table's files. */
  private boolean complete = true;

  private long rows;
  private long bytes;
  private long uncounted;

  /** A data file. Its rows are negative if its writer did not count them. */
  private record Size(long rows, long bytes) {
    static final Size ABSENT = new Size(0, 0);

    static Size of(JsonNode action) {
      return of(
          action.path("stats").textValue(),
          action.at("/deletionVector/cardinality").asLong(),
          action.path("size").asLong());
    }

    static Size of(@Nullable String statistics, long deleted, long bytes) {
      try {
        long written =
            statistics == null ? -1 : JSON.readTree(statistics).path("numRecords").asLong(-1);
        return new Size(written - deleted, bytes);
      } catch (JsonProcessingException e) {
        return new Size(-1, bytes);
      }
    }
  }

  private RunningTotals(DeltaLog log) {
    this.log = log;
  }

  /** Newest first. */
  static List<VersionSize> of(DeltaLog log) throws IOException {
    List<CommitFile> commits = log.keptCommits();
    RunningTotals totals = new RunningTotals(log);
    Deque<VersionSize> sizes = new ArrayDeque<>();
    long next = 0;
    for (int i = commits.size() - 1; i >= 0; i--) {
      CommitFile commit = commits.get(i);
      try {
        sizes.addFirst(totals.advance(commit, commit.version() == next, i == 0));
        next = commit.version() + 1;
      } catch (NoSuchFileException e) {
        // Cleaned up since it was listed.
      }
    }
    return List.copyOf(sizes);
  }

  private VersionSize advance(CommitFile commit, boolean follows, boolean current)
      throws IOException {
    if (!follows) {
      forget();
    }
    Version version = replay(commit, current);
    if (!follows) {
      startFrom(commit.version());
    }
    return new VersionSize(
        version, complete && uncounted == 0 ? rows : null, complete ? bytes : null);
  }

  /** A file whose deletion vector changes is removed and added in one commit, in either order. */
  private Version replay(CommitFile commit, boolean current) throws IOException {
    JsonNode info = MissingNode.getInstance();
    Map<String, Size> removed = new HashMap<>();
    Map<String, Size> added = new HashMap<>();
    Set<String> changed = new HashSet<>();
    try (InputStream in = log.folder().storage().open(commit.location());
        MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        JsonNode file = action.path(action.hasNonNull("remove") ? "remove" : "add");
        if (action.path("commitInfo").isObject()) {
          info = action.get("commitInfo");
        } else if (file.isObject()) {
          String path = file.path("path").asText();
          if (action.hasNonNull("remove")) {
            removed.put(path, live.containsKey(path) ? live.get(path) : Size.of(file));
          } else {
            added.put(path, Size.of(file));
          }
          if (file.path("dataChange").asBoolean(true)) {
            changed.add(path);
          }
        }
      }
    }
    RowCounts counts = RowCounts.NONE;
    for (String path : changed) {
      counts =
          plus(
              counts,
              removed.getOrDefault(path, live.getOrDefault(path, Size.ABSENT)),
              added.getOrDefault(path, Size.ABSENT));
    }
    removed.keySet().forEach(path -> count(live.remove(path), -1));
    added.forEach(this::put);
    return History.version(log.folder(), commit, info, counts, current);
  }

  private static RowCounts plus(RowCounts counts, Size before, Size after) {
    return before.rows() < 0 || after.rows() < 0
        ? new RowCounts(
            after.equals(Size.ABSENT) ? counts.added() : null,
            before.equals(Size.ABSENT) ? counts.removed() : null)
        : counts.plus(after.rows() - before.rows());
  }

  /** Where earlier commits have been cleaned out, a checkpoint says what they left. */
  private void startFrom(long version) throws IOException {
    try {
      for (LiveFile file : LiveFile.oldestFirst(log.at(version), log.engine(), true)) {
        DeletionVector vector = file.deletionVector();
        put(
            file.path(),
            Size.of(file.statistics(), vector == null ? 0 : vector.cardinality(), file.size()));
      }
      complete = true;
    } catch (InvalidArgumentException | UnsupportedException | KernelException e) {
      // The history is still worth having without the totals.
    }
  }

  private void forget() {
    live.clear();
    complete = false;
    rows = 0;
    bytes = 0;
    uncounted = 0;
  }

  private void put(String path, Size size) {
    count(live.put(path, size), -1);
    count(size, 1);
  }

  private void count(@Nullable Size file, int sign) {
    if (file != null) {
      bytes += sign * file.bytes();
      rows += sign * Math.max(file.rows(), 0);
      uncounted += file.rows() < 0 ? sign : 0;
    }
  }
}
