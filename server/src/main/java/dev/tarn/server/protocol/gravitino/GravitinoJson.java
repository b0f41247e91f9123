package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Audit;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Json;
import java.util.List;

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
    Audit audit = object.audit();
    json.putObject("audit")
        .put("creator", audit.createdBy())
        .put("createTime", audit.createdAt().toString())
        .put("lastModifier", audit.updatedBy())
        .put("lastModifiedTime", audit.updatedAt().toString());
    return json;
  }

  /** A metalake or a catalog. */
  static ObjectNode object(ObjectInfo object, boolean inUse) {
    ObjectNode json = object(object);
    json.withObjectProperty("properties").put("in-use", Boolean.toString(inUse));
    return json;
  }

  static JsonNode identifiers(List<? extends ObjectInfo> objects) {
    return ok("identifiers", Json.array(objects, GravitinoJson::identifier));
  }

  /** Dropping what is not there is no error in this protocol. */
  static JsonNode dropped(ObjectKind kind, Runnable drop) {
    boolean dropped = true;
    try {
      drop.run();
    } catch (NotFoundException e) {
      if (e.kind() != kind) {
        throw e;
      }
      dropped = false;
    }
    return Json.object().put("code", 0).put("dropped", dropped);
  }

  private static JsonNode identifier(ObjectInfo object) {
    ObjectNode json = Json.object();
    json.set("namespace", Json.strings(GravitinoNames.namespace(object)));
    return json.put("name", GravitinoNames.spell(object));
  }
}
