package dev.tarn.formats.delta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.tarn.api.rows.TableRows.Version;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What writers said of their commits. That is any JSON they like, so it is not read through Kernel,
 * which expects one shape.
 */
final class History {
  private static final ObjectReader ACTIONS = new ObjectMapper().readerFor(JsonNode.class);

  private History() {}

  static List<Version> of(LogFolder folder) throws IOException {
    List<Version> versions = new ArrayList<>();
    for (long version : folder.commitVersions()) {
      try {
        versions.add(version(version, folder.commit(version)));
      } catch (NoSuchFileException e) {
        // Cleaned up since it was listed.
      }
    }
    return versions;
  }

  static Version version(long version, Path commit) throws IOException {
    JsonNode info = commitInfo(commit);
    return new Version(
        version, timeOf(info, commit), info.path("operation").asText(""), summary(info));
  }

  /** A commit's {@code commitInfo}, or the missing node if it has none. */
  static JsonNode commitInfo(Path commit) throws IOException {
    try (InputStream in = Files.newInputStream(commit);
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

  /** The file's own time comes last, since copying a table changes it. */
  private static Instant timeOf(JsonNode info, Path commit) throws IOException {
    for (String field : List.of("inCommitTimestamp", "timestamp")) {
      if (info.path(field).isIntegralNumber()) {
        return Instant.ofEpochMilli(info.path(field).longValue());
      }
    }
    return Instant.ofEpochMilli(Files.getLastModifiedTime(commit).toMillis());
  }

  private static Map<String, String> summary(JsonNode info) {
    Map<String, String> summary = new HashMap<>();
    for (String group : List.of("operationParameters", "operationMetrics")) {
      info.path(group).forEachEntry((key, value) -> put(summary, key, value));
    }
    for (String key : List.of("engineInfo", "userName", "userMetadata")) {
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
