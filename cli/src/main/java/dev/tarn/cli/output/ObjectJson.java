package dev.tarn.cli.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.MetalakeInfo;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.table.Layout;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.topic.TopicInfo;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Json;
import dev.tarn.json.unity.UnityJson;
import java.util.Locale;

/**
 * Objects as JSON. Scripts rely on Unity Catalog's shapes, so those are kept, and what Unity has no
 * field for is added where an object has it.
 */
final class ObjectJson {
  private ObjectJson() {}

  static JsonNode metalake(MetalakeInfo metalake) {
    ObjectNode json =
        Json.object().put("name", metalake.name().last()).put("comment", metalake.comment());
    json.set("properties", Json.object(metalake.properties()));
    return json.put("in_use", metalake.inUse())
        .put("created_at", metalake.audit().createdAt().toEpochMilli())
        .put("updated_at", metalake.audit().updatedAt().toEpochMilli())
        .put("id", metalake.id().toString());
  }

  static JsonNode metastore(MetalakeInfo metalake) {
    return Json.object().put("metastore_id", metalake.id().toString());
  }

  /** An object that has nothing but what all have, as a tag or a role. */
  static ObjectNode plain(ObjectInfo object) {
    return Json.object()
        .put("name", object.name().last())
        .put("comment", object.comment())
        .put("id", object.id().toString())
        .set("properties", Json.object(object.properties()));
  }

  static JsonNode catalog(CatalogInfo catalog) {
    ObjectNode json = UnityJson.catalog(catalog);
    return catalog.inUse() ? json : json.put("in_use", false);
  }

  static JsonNode table(TableInfo table) {
    ObjectNode json =
        UnityJson.table(table).put("data_source_format", table.format().toUpperCase(Locale.ROOT));
    json.set("properties", Json.object(table.properties()));
    Layout layout = table.layout();
    if (layout.partitioning().size() > layout.partitionColumns().size()) {
      json.set("partitioning", Json.strings(Presentation.partitioning(table)));
    }
    if (!Presentation.primaryKey(table).isEmpty()) {
      json.set("primary_key", Json.strings(Presentation.primaryKey(table)));
    }
    return json;
  }

  static JsonNode view(ViewInfo view) {
    Query query = view.query();
    ObjectNode json =
        UnityJson.view(view)
            .put("version", view.version())
            .put("default_catalog", query.defaultCatalog())
            .put("default_schema", Presentation.defaultSchema(view));
    ArrayNode representations = json.putArray("representations");
    for (Representation each : query.representations()) {
      representations.addObject().put("dialect", each.dialect()).put("sql", each.sql());
    }
    return json;
  }

  static JsonNode topic(TopicInfo topic) {
    return Json.object()
        .put("name", topic.name().last())
        .put("full_name", topic.name().display())
        .put("comment", topic.comment())
        .put("id", topic.id().toString())
        .set("properties", Json.object(topic.properties()));
  }
}
