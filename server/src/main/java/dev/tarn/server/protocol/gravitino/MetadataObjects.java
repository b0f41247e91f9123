package dev.tarn.server.protocol.gravitino;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ObjectRef;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Gravitino's way to name an object of any kind: a type, and a dotted name within the metalake. */
final class MetadataObjects {
  /** What follows a collection in the path of such an object. */
  static final String ONE = "/:type/:object";

  private static final List<String> TYPES =
      List.of(
          "METALAKE",
          "CATALOG",
          "SCHEMA",
          "TABLE",
          "VIEW",
          "COLUMN",
          "FILESET",
          "TOPIC",
          "MODEL",
          "FUNCTION",
          "TAG",
          "POLICY",
          "ROLE");

  private MetadataObjects() {}

  /**
   * Works on the object in a request's path. Clients have one exception for it, whatever part of
   * its name is missing.
   */
  static <T> T on(Call call, Function<ObjectRef, T> work) {
    ObjectRef object =
        read(
            call,
            Fields.of(
                Json.object()
                    .put("type", call.segment("type"))
                    .put("fullName", call.segment("object")),
                ""));
    try {
      return work.apply(object);
    } catch (NotFoundException e) {
      Name missing = e.name();
      boolean ours =
          missing != null
              && missing.size() > 1
              && (e.kind() == object.kind()
                  || missing.size() > 2
                  || e.kind() == ObjectKind.CATALOG);
      throw ours ? Missing.of("MetadataObject", e.getMessage()) : e;
    }
  }

  static ObjectRef read(Call call, Fields json) {
    ObjectKind kind = ObjectKind.valueOf(json.choice("type", TYPES));
    if (kind == ObjectKind.METALAKE) {
      if (!json.text("fullName").equals(GravitinoNames.metalake(call))) {
        throw json.invalid("fullName", "must be the metalake of the request's path");
      }
      return new ObjectRef(kind, Name.of(json.text("fullName")));
    }
    List<String> parts = new ArrayList<>(List.of(GravitinoNames.metalake(call)));
    List<String> given = Name.parse(json.text("fullName")).parts();
    for (int i = 0; i < given.size(); i++) {
      parts.addAll(i == 1 ? GravitinoNames.levels(given.get(i)) : List.of(given.get(i)));
    }
    return new ObjectRef(kind, new Name(parts));
  }

  static ObjectNode write(ObjectRef object) {
    Name name = object.name();
    int below = object.kind() == ObjectKind.SCHEMA ? 0 : object.kind() == ObjectKind.COLUMN ? 2 : 1;
    Name spelled = name;
    if (name.size() > 2) {
      spelled = name.prefix(2).child(GravitinoNames.schemaPath(name.prefix(name.size() - below)));
      for (String part : name.parts().subList(name.size() - below, name.size())) {
        spelled = spelled.child(part);
      }
    }
    return Json.object().put("type", object.kind().noun()).put("fullName", spelled.display());
  }
}
