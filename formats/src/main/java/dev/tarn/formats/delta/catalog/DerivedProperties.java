package dev.tarn.formats.delta.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Fields;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The properties by which the catalog shows what a log holds besides its configuration. */
final class DerivedProperties {
  static final String LAST_VERSION = "delta.lastUpdateVersion";
  static final String LAST_TIMESTAMP = "delta.lastCommitTimestamp";
  static final String HIGH_WATER_MARK = "delta.rowTracking.rowIdHighWaterMark";

  private static final String FEATURE = "delta.feature.";

  private DerivedProperties() {}

  /** The domains of metadata that the catalog is told of. */
  enum Domain {
    CLUSTERING("delta.clustering", "clustering", "delta.clusteringColumns"),
    ROW_TRACKING("delta.rowTracking", "rowTracking", HIGH_WATER_MARK);

    final String word;
    final String feature;
    final String property;

    Domain(String word, String feature, String property) {
      this.word = word;
      this.feature = feature;
      this.property = property;
    }

    static Domain named(String word) {
      return Arrays.stream(values())
          .filter(domain -> domain.word.equals(word))
          .findFirst()
          .orElseThrow(
              () ->
                  new InvalidArgumentException(
                      "The catalog keeps the domains delta.clustering and delta.rowTracking, not '%s'."
                          .formatted(word)));
    }
  }

  static void setProtocol(Map<String, String> properties, Fields protocol) {
    properties.keySet().removeIf(key -> key.startsWith(FEATURE));
    properties.put(
        "delta.minReaderVersion", Integer.toString(protocol.integer("min-reader-version")));
    properties.put(
        "delta.minWriterVersion", Integer.toString(protocol.integer("min-writer-version")));
    Stream.of("reader-features", "writer-features")
        .flatMap(list -> protocol.texts(list).stream())
        .forEach(feature -> properties.put(FEATURE + feature, "supported"));
  }

  static Map<String, String> ofDomains(Fields domains) {
    Map<String, String> properties = new HashMap<>();
    if (domains.has(Domain.CLUSTERING.word)) {
      Fields clustering = domains.object(Domain.CLUSTERING.word);
      JsonNode paths = clustering.value("clusteringColumns");
      if (!paths.isArray()
          || !paths
              .valueStream()
              .allMatch(
                  path -> path.isArray() && path.valueStream().allMatch(JsonNode::isTextual))) {
        throw clustering.invalid(
            "clusteringColumns", "must be an array of paths, each an array of names");
      }
      properties.put(Domain.CLUSTERING.property, paths.toString());
    }
    if (domains.has(Domain.ROW_TRACKING.word)) {
      properties.put(
          HIGH_WATER_MARK,
          Long.toString(
              domains.object(Domain.ROW_TRACKING.word).longInteger("rowIdHighWaterMark")));
    }
    return properties;
  }

  static void requireFeaturesOfDomains(Map<String, String> properties) {
    for (Domain domain : Domain.values()) {
      if (properties.containsKey(domain.property)
          && !properties.containsKey(FEATURE + domain.feature)) {
        throw new InvalidArgumentException(
            "The domain %s needs the writer feature %s in the table's protocol."
                .formatted(domain.word, domain.feature));
      }
    }
  }

  /** Notes the commit that last changed the table's description. */
  static void setLastChange(Map<String, String> properties, long version, long timestamp) {
    properties.put(LAST_VERSION, Long.toString(version));
    properties.put(LAST_TIMESTAMP, Long.toString(timestamp));
  }
}
