package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import java.util.List;
import java.util.function.BiFunction;

/** What Gravitino's answers have in common. */
final class GravitinoJson {
  static final JsonNode OK = Json.object().put("code", 0);

  private GravitinoJson() {}

  static JsonNode ok(String field, JsonNode value) {
    return Json.object().put("code", 0).set(field, value);
  }

  /** An object's name, comment, properties and audit. */
  static ObjectNode object(ObjectInfo object) {
    ObjectNode json = Json.object().put("name", GravitinoNames.spell(object));
    if (object.comment() != null) {
      json.put("comment", object.comment());
    }
    json.set("properties", Json.object(object.properties()));
    return json.set("audit", audit(object.audit()));
  }

  static JsonNode audit(Audit audit) {
    return Json.object()
        .put("creator", audit.createdBy())
        .put("createTime", audit.createdAt().toString())
        .put("lastModifier", audit.updatedBy())
        .put("lastModifiedTime", audit.updatedAt().toString());
  }

  /** A metalake or a catalog. */
  static ObjectNode object(ObjectInfo object, boolean inUse) {
    ObjectNode json = object(object);
    json.withObjectProperty("properties").put("in-use", Boolean.toString(inUse));
    return json;
  }

  /** Catalogs, or schemas of any depth. */
  static JsonNode identifiers(List<? extends ObjectInfo> objects) {
    return ok(
        "identifiers",
        Json.array(
            objects,
            object ->
                identifier(
                    object.name().prefix(object instanceof SchemaInfo ? 2 : 1),
                    GravitinoNames.spell(object))));
  }

  /** The objects of one kind in the schema that the request's path names. */
  static JsonNode members(Call call, BiFunction<Name, PageRequest, Page<String>> list) {
    Name schema = GravitinoNames.schema(call);
    Name namespace = schema.prefix(2).child(GravitinoNames.schemaPath(schema));
    return ok(
        "identifiers",
        Json.array(
            Page.<String>all(page -> list.apply(schema, page)),
            name -> identifier(namespace, name)));
  }

  /** Dropping what is not there is no error in this protocol. */
  static JsonNode dropped(ObjectKind kind, Runnable drop) {
    return dropped("dropped", kind, drop);
  }

  /** The same, for the kinds whose answer has another word for it. */
  static JsonNode dropped(String word, ObjectKind kind, Runnable drop) {
    boolean dropped = true;
    try {
      drop.run();
    } catch (NotFoundException e) {
      if (e.kind() != kind) {
        throw e;
      }
      dropped = false;
    }
    return Json.object().put("code", 0).put("dropped", dropped).put(word, dropped);
  }

  private static JsonNode identifier(Name namespace, String name) {
    return Json.object()
        .<ObjectNode>set("namespace", Json.strings(namespace.parts()))
        .put("name", name);
  }
}
