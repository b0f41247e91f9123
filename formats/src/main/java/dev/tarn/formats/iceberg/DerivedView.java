package dev.tarn.formats.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.ViewState;
import dev.tarn.json.Comments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.SchemaParser;

/**
 * A view's Iceberg metadata: what an Iceberg client last wrote, if one did, with whatever happened
 * since laid over it. The same record always gives the same text, and a version or a schema keeps
 * its id from one derivation to the next, since a client's commit refers to those that it loaded.
 */
final class DerivedView {
  private DerivedView() {}

  static String text(ViewState view, Placement placement) {
    Document kept = view.documents().get(IcebergFormat.NAME);
    ObjectNode base = kept == null ? empty(placement) : (ObjectNode) parse(kept.text());
    ObjectNode json = base.deepCopy();
    Set<Integer> written = ids(base, "versions", "version-id");
    int lastSchema = ids(base, "schemas", "schema-id").stream().max(Integer::compare).orElse(-1);
    for (ViewVersion version : view.versions()) {
      try {
        if (!written.contains(version.number())) {
          add(json, version, lastSchema + version.number());
        }
      } catch (InvalidArgumentException e) {
        // An earlier version that Iceberg cannot describe is only missing from the history.
        if (version.number() == view.current()) {
          throw e;
        }
      }
    }
    json.put("current-version-id", view.current());
    Map<String, String> properties = Comments.with(view.comment(), view.properties());
    if (!properties.equals(Fields.of(base, "").properties("properties"))) {
      json.set("properties", Json.object(properties));
    }
    return kept != null && json.equals(base) ? kept.text() : json.toString();
  }

  private static ObjectNode empty(Placement placement) {
    ObjectNode json =
        Json.object()
            .put("view-uuid", placement.id().toString())
            .put("format-version", 1)
            .put("location", placement.folder().toLiteral());
    json.putObject("properties");
    return json;
  }

  private static void add(ObjectNode json, ViewVersion version, int schemaId) {
    Query query = version.query();
    String schema =
        Failures.explained(() -> SchemaParser.toJson(TypeWriter.forView().schema(query.columns())));
    json.withArrayProperty("schemas").add(((ObjectNode) parse(schema)).put("schema-id", schemaId));
    long at = version.createdAt().toEpochMilli();
    json.withArrayProperty("version-log")
        .addObject()
        .put("timestamp-ms", at)
        .put("version-id", version.number());
    ObjectNode added =
        json.withArrayProperty("versions")
            .addObject()
            .put("version-id", version.number())
            .put("timestamp-ms", at)
            .put("schema-id", schemaId);
    added.putObject("summary");
    if (query.defaultCatalog() != null) {
      added.put("default-catalog", query.defaultCatalog());
    }
    added.set("default-namespace", Json.strings(query.defaultSchema()));
    added.set(
        "representations",
        Json.array(
            query.representations(),
            each ->
                Json.object()
                    .put("type", "sql")
                    .put("sql", each.sql())
                    .put("dialect", each.dialect())));
  }

  private static Set<Integer> ids(JsonNode json, String list, String id) {
    return json.path(list)
        .valueStream()
        .map(item -> item.path(id).asInt())
        .collect(Collectors.toSet());
  }

  private static JsonNode parse(String text) {
    return Json.parse(text.getBytes(UTF_8), "A view's metadata");
  }
}
