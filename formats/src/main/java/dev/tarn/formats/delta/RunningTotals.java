package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.api.spi.VersionSize;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table's size after each version. Delta records none, so the commits are replayed from the
 * first.
 */
final class RunningTotals {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Map<String, Size> live = new HashMap<>();
  private long rows;
  private long bytes;
  private long uncounted;

  /** A data file. Its rows are negative if its writer did not count them. */
  private record Size(long rows, long bytes) {}

  private RunningTotals() {}

  /** Takes and gives versions newest first. Those from a missing commit onwards have no totals. */
  static List<VersionSize> of(LogFolder folder, List<Version> versions) throws IOException {
    RunningTotals totals = new RunningTotals();
    Deque<VersionSize> sizes = new ArrayDeque<>();
    long next = 0;
    for (int i = versions.size() - 1; i >= 0; i--) {
      Version version = versions.get(i);
      if (version.version() == next && folder.hasCommit(next)) {
        totals.replay(folder, next++);
        sizes.addFirst(
            new VersionSize(version, totals.uncounted > 0 ? null : totals.rows, totals.bytes));
      } else {
        sizes.addFirst(new VersionSize(version, null, null));
      }
    }
    return List.copyOf(sizes);
  }

  /** A file whose deletion vector changes is removed and added in one commit, in either order. */
  private void replay(LogFolder folder, long version) throws IOException {
    Map<String, Size> added = new HashMap<>();
    try (InputStream in = folder.storage().open(folder.commit(version));
        MappingIterator<JsonNode> actions = JSON.readerFor(JsonNode.class).readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode action = actions.nextValue();
        if (action.hasNonNull("remove")) {
          count(live.remove(action.at("/remove/path").asText()), -1);
        } else if (action.hasNonNull("add")) {
          JsonNode add = action.get("add");
          long written = JSON.readTree(add.path("stats").asText("")).path("numRecords").asLong(-1);
          added.put(
              add.path("path").asText(),
              new Size(
                  written - add.at("/deletionVector/cardinality").asLong(),
                  add.path("size").asLong()));
        }
      }
    }
    added.forEach(
        (path, size) -> {
          count(live.put(path, size), -1);
          count(size, 1);
        });
  }

  private void count(@Nullable Size file, int sign) {
    if (file != null) {
      bytes += sign * file.bytes();
      rows += sign * Math.max(file.rows(), 0);
      uncounted += file.rows() < 0 ? sign : 0;
    }
  }
}
