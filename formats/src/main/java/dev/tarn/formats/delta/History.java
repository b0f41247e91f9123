package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.api.rows.TableRows.Version;
import dev.tarn.formats.table.CommitLabel;
import dev.tarn.formats.table.RowCounts;
import dev.tarn.formats.table.Timeline;
import dev.tarn.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What writers said of their commits. That is any JSON they like, so it is not read through Kernel,
 * which expects one shape.
 */
final class History {
  private static final ObjectReader ACTIONS = new ObjectMapper().readerFor(JsonNode.class);

  /** Spark's names for one metric, and those of delta-rs. */
  private static final List<String> COPIED_ROWS =
      List.of("numCopiedRows", "numTargetRowsCopied", "num_copied_rows", "num_target_rows_copied");

  private History() {}

  /** Reads each commit only when its entry is asked for. */
  static Iterator<Timeline.Entry> timeline(LogFolder folder, List<CommitFile> commits) {
    return commits.stream().map(commit -> entry(folder, commit)).iterator();
  }

  private static Timeline.Entry entry(LogFolder folder, CommitFile commit) {
    try {
      return new Timeline.Entry(
          commit.version(),
          timeOf(folder, commitInfo(folder, commit.location()), commit.location()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Describes a commit by its {@code commitInfo}, and the rows of its files. */
  static Version version(
      LogFolder folder, CommitFile commit, JsonNode info, RowCounts inFiles, boolean current)
      throws IOException {
    Map<String, String> summary = summary(info);
    String operation = operation(info, summary);
    RowCounts rows =
        inFiles.lessCopied(
            operation,
            RowCounts.parse(
                COPIED_ROWS.stream()
                    .filter(summary::containsKey)
                    .findFirst()
                    .map(summary::get)
                    .orElse(null)));
    return new Version(
        commit.version(),
        timeOf(folder, info, commit.location()),
        info.path("userName").textValue(),
        operation,
        rows.added(),
        rows.removed(),
        current,
        summary);
  }

  /** Writers call both an append and an overwrite a WRITE. */
  private static String operation(JsonNode info, Map<String, String> summary) {
    String operation = info.path("operation").asText("");
    String mode = summary.getOrDefault("mode", "").toUpperCase(Locale.ROOT);
    return summary.getOrDefault(
        CommitLabel.OPERATION,
        operation.equals("WRITE") && mode.matches("APPEND|OVERWRITE") ? mode : operation);
  }

  /** A commit's {@code commitInfo}, or the missing node if it has none. */
  static JsonNode commitInfo(LogFolder folder, Location commit) throws IOException {
    try (InputStream in = folder.storage().open(commit);
        MappingIterator<JsonNode> actions = ACTIONS.readValues(in)) {
      while (actions.hasNextValue()) {
        JsonNode info = actions.nextValue().path("commitInfo");
        if (info.isObject()) {
          return info;
        }
      }
      return MissingNode.getInstance();
    }
  }

  /** Whether a commit from one version to another has a {@code remove} that passes a test. */
  static boolean hasRemoval(DeltaLog log, long from, long to, Predicate<JsonNode> test)
      throws IOException {
    for (CommitFile commit : log.commits()) {
      if (commit.version() < from || commit.version() > to) {
        continue;
      }
      try (InputStream in = log.folder().storage().open(commit.location());
          MappingIterator<JsonNode> actions = ACTIONS.readValues(in)) {
        while (actions.hasNextValue()) {
          JsonNode removal = actions.nextValue().path("remove");
          if (removal.isObject() && test.test(removal)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  static boolean changesData(JsonNode action) {
    return action.path("dataChange").asBoolean(true);
  }

  /** The file's own time comes last, since copying a table changes it. */
  static Instant timeOf(LogFolder folder, JsonNode info, Location commit) throws IOException {
    for (String field : List.of("inCommitTimestamp", "timestamp")) {
      if (info.path(field).isIntegralNumber()) {
        return Instant.ofEpochMilli(info.path(field).longValue());
      }
    }
    return Instant.ofEpochMilli(folder.storage().describe(commit).modified().toEpochMilli());
  }

  private static Map<String, String> summary(JsonNode info) {
    Map<String, String> summary = new HashMap<>();
    for (String group : List.of("operationParameters", "operationMetrics")) {
      info.path(group).forEachEntry((key, value) -> put(summary, key, value));
    }
    for (String key : List.of("engineInfo", "userMetadata")) {
      put(summary, key, info.path(key));
    }
    return summary;
  }

  private static void put(Map<String, String> summary, String key, JsonNode value) {
    if (!value.isMissingNode() && !value.isNull()) {
      summary.put(key, value.isTextual() ? value.textValue() : value.toString());
    }
  }
}
