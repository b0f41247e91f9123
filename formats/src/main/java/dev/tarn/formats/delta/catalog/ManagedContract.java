package dev.tarn.formats.delta.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.format.Placement;
import dev.tarn.json.Fields;
import dev.tarn.json.Ids;
import dev.tarn.json.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/** What the catalog asks of a table whose commits it is to ratify. */
final class ManagedContract {
  static final String TABLE_ID = "io.unitycatalog.tableId";

  private static final int READER_VERSION = 3;
  private static final int WRITER_VERSION = 7;
  private static final List<String> READER_FEATURES =
      List.of("catalogManaged", "deletionVectors", "v2Checkpoint", "vacuumProtocolCheck");
  private static final List<String> WRITER_FEATURES =
      Stream.concat(READER_FEATURES.stream(), Stream.of("inCommitTimestamp")).toList();
  private static final Map<String, String> PROPERTIES =
      new TreeMap<>(
          Map.of(
              "delta.checkpointPolicy", "v2",
              "delta.checkpoint.writeStatsAsJson", "true",
              "delta.checkpoint.writeStatsAsStruct", "true",
              "delta.enableDeletionVectors", "true",
              "delta.enableInCommitTimestamps", "true"));

  private ManagedContract() {}

  /** What a client is told when it stages a table. A null property is the client's to work out. */
  static ObjectNode offer(Placement placement) {
    ObjectNode json =
        Json.object()
            .put("table-id", placement.id().toString())
            .put("table-type", "MANAGED")
            .put("location", placement.folder().toString());
    features(
        json.putObject("required-protocol")
            .put("min-reader-version", READER_VERSION)
            .put("min-writer-version", WRITER_VERSION),
        READER_FEATURES,
        WRITER_FEATURES);
    features(
        json.putObject("suggested-protocol"),
        List.of("columnMapping"),
        List.of("columnMapping", "domainMetadata", "rowTracking"));
    json.set(
        "required-properties", Json.object(PROPERTIES).put(TABLE_ID, placement.id().toString()));
    json.putObject("suggested-properties")
        .put("delta.columnMapping.mode", "name")
        .putNull("delta.columnMapping.maxColumnId")
        .put("delta.enableRowTracking", "true")
        .putNull("delta.rowTracking.materializedRowIdColumnName")
        .putNull("delta.rowTracking.materializedRowCommitVersionColumnName")
        .put("delta.randomizeFilePrefixes", "true")
        .put("delta.parquet.compression.codec", "zstd");
    return json;
  }

  static void check(Fields protocol, Map<String, String> properties) {
    requireVersion(protocol, "min-reader-version", READER_VERSION);
    requireVersion(protocol, "min-writer-version", WRITER_VERSION);
    requireFeatures(protocol, "reader-features", READER_FEATURES, "as the table is managed");
    requireFeatures(protocol, "writer-features", WRITER_FEATURES, "as the table is managed");
    requireFeatures(
        protocol, "writer-features", protocol.texts("reader-features"), "as readers need it");
    PROPERTIES.forEach(
        (key, value) -> {
          if (!value.equals(properties.get(key))) {
            throw new InvalidArgumentException(
                "A managed table's property %s must be '%s'.".formatted(key, value));
          }
        });
    DerivedProperties.requireFeaturesOfDomains(properties);
  }

  static UUID tableId(Map<String, String> properties) {
    return Ids.tryParse(properties.getOrDefault(TABLE_ID, ""))
        .orElseThrow(
            () ->
                new InvalidArgumentException(
                    "A managed table's property %s must be the id that it was staged under."
                        .formatted(TABLE_ID)));
  }

  private static void features(ObjectNode protocol, List<String> reader, List<String> writer) {
    protocol.set("reader-features", Json.strings(reader));
    protocol.set("writer-features", Json.strings(writer));
  }

  private static void requireVersion(Fields protocol, String field, int least) {
    if (protocol.integer(field) < least) {
      throw protocol.invalid(
          field, "must be at least %s, as the table is managed".formatted(least));
    }
  }

  private static void requireFeatures(
      Fields protocol, String field, List<String> required, String why) {
    List<String> given = protocol.texts(field);
    for (String feature : required) {
      if (!given.contains(feature)) {
        throw protocol.invalid(field, "must include %s, %s".formatted(feature, why));
      }
    }
  }
}
