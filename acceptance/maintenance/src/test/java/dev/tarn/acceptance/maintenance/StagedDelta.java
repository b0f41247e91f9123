package dev.tarn.acceptance.maintenance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.acceptance.Server;
import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.storage.AccessMode;
import dev.tarn.api.storage.DataRef;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.json.Json;
import dev.tarn.storage.Location;
import dev.tarn.storage.Storage;
import dev.tarn.storage.WriteMode;
import dev.tarn.storage.routing.LeasedStorage;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Creates a catalog-managed Delta table as an engine does: stage, write version 0, create. */
final class StagedDelta {
  private StagedDelta() {}

  /** The columns must be integers or text. */
  static void create(Server server, Tarn tarn, Name name, TableDefinition definition) {
    String schema =
        "/api/2.1/unity-catalog/delta/v1/catalogs/%s/schemas/%s"
            .formatted(name.prefix(2).last(), name.parent().last());
    ObjectNode table = Json.object().put("name", name.last());
    JsonNode staged = post(server, schema + "/staging-tables", table);
    ObjectNode properties = staged.withObjectProperty("required-properties");
    definition.properties().forEach(properties::put);
    table.put("table-type", "MANAGED").put("last-commit-timestamp-ms", 1);
    table.set("location", staged.get("location"));
    table.set("columns", columns(definition));
    table.set("partition-columns", Json.strings(definition.layout().partitionColumns()));
    table.set("protocol", staged.get("required-protocol"));
    table.set("properties", properties);
    String folder = table.get("location").asText();
    Location first = Location.parse(folder).resolve("_delta_log/%020d.json".formatted(0));
    Storage storage =
        LeasedStorage.of(
            tarn.leases(),
            new DataRef.OfNewTable(name, folder),
            Location.parse(folder),
            AccessMode.READ_WRITE);
    try {
      storage.createFolders(first.parent());
      storage.write(first, WriteMode.IF_ABSENT, firstCommit(table));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    post(server, schema + "/tables", table);
  }

  private static String firstCommit(JsonNode table) {
    return """
        {"commitInfo":{"inCommitTimestamp":1,"timestamp":1}}
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":%s,"writerFeatures":%s}}
        {"metaData":{"id":%s,"format":{"provider":"parquet","options":{}},"schemaString":%s,"partitionColumns":%s,"configuration":%s}}
        """
        .formatted(
            table.at("/protocol/reader-features"),
            table.at("/protocol/writer-features"),
            table.get("name"),
            Json.object().textNode(table.get("columns").toString()),
            table.get("partition-columns"),
            table.get("properties"));
  }

  private static JsonNode columns(TableDefinition definition) {
    ObjectNode schema = Json.object().put("type", "struct");
    for (Column column : definition.columns()) {
      schema
          .withArrayProperty("fields")
          .addObject()
          .put("name", column.name())
          .put("type", column.type().equals(Type.INT) ? "integer" : "string")
          .put("nullable", true)
          .putObject("metadata");
    }
    return schema;
  }

  private static JsonNode post(Server server, String path, JsonNode body) {
    Server.Answer answer = server.post(path, body.toString());
    assertThat(answer.status()).as(answer.body()).isEqualTo(200);
    return Json.parse(answer.body().getBytes(UTF_8), "The answer");
  }
}
