package dev.tarn.acceptance.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.storage.AccessKeys;
import dev.tarn.api.table.TableInfo;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import java.util.Map;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** Creates a catalog-managed Delta table as an engine does: stage, write version 0, create. */
final class StagedDelta {
  private static final String SCHEMA =
      "/api/2.1/unity-catalog/delta/v1/catalogs/main/schemas/default";
  private static final String COLUMNS =
      "{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"integer\",\"nullable\":true,\"metadata\":{}}]}";

  private StagedDelta() {}

  /** Version 0 is written with the keys that staging gives. */
  static TableInfo create(Lake lake, String name) {
    JsonNode staged =
        lake.post(SCHEMA + "/staging-tables", Json.object().put("name", name).toString());
    JsonNode features = staged.get("required-protocol");
    JsonNode properties = staged.get("required-properties");
    ObjectNode protocol = Json.object().put("minReaderVersion", 3).put("minWriterVersion", 7);
    protocol.setAll(
        Map.of(
            "readerFeatures",
            features.get("reader-features"),
            "writerFeatures",
            features.get("writer-features")));
    ObjectNode metadata =
        Json.object().put("id", name).put("schemaString", COLUMNS).set("configuration", properties);
    metadata.putArray("partitionColumns");
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    String commit =
        "{\"commitInfo\":{\"inCommitTimestamp\":1,\"timestamp\":1}}\n{\"protocol\":%s}\n{\"metaData\":%s}\n"
            .formatted(protocol, metadata);
    JsonNode keys = staged.at("/storage-credentials/0/config");
    try (S3Client s3 =
        lake.store.client(
            new AccessKeys(
                keys.path("s3.access-key-id").textValue(),
                keys.path("s3.secret-access-key").textValue(),
                keys.path("s3.session-token").textValue()))) {
      String key =
          Location.parse(staged.get("location").asText()).relativePath()
              + "/_delta_log/00000000000000000000.json";
      s3.putObject(
          request -> request.bucket(ObjectStore.BUCKET).key(key), RequestBody.fromString(commit));
    }

    ObjectNode create =
        Json.object()
            .put("name", name)
            .put("table-type", "MANAGED")
            .put("last-commit-timestamp-ms", 1);
    create.setAll(
        Map.of(
            "location",
            staged.get("location"),
            "columns",
            Json.parse(COLUMNS.getBytes(UTF_8), "The columns"),
            "protocol",
            features,
            "properties",
            properties));
    lake.post(SCHEMA + "/tables", create.toString());
    return lake.tarn.tables().load(Lake.SCHEMA.child(name));
  }
}
