package dev.tarn.server.protocol.unity;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.spi.Document;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.Session;
import dev.tarn.core.provider.TableDocuments;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.delta.DeltaRequest;
import java.util.List;

/** The core's Delta tables, as both of Unity's APIs reach them. */
record DeltaTables(Session session) {
  static final String FORMAT = "delta";

  Fields stage(Name name) {
    return parse(session.tableDocuments(FORMAT).stage(name, ""));
  }

  Fields create(Name name, DeltaRequest request) {
    return send(new TableDocuments.Request(name, true, request.text()));
  }

  Fields commit(TableInfo table, DeltaRequest request) {
    return send(new TableDocuments.Request(table.name(), false, request.text(), table.id()));
  }

  /**
   * A table's document. It is loaded by name, so its location shows whether it is still that table.
   */
  Fields document(TableInfo table) {
    Fields document = parse(session.tableDocuments(FORMAT).load(table.name()));
    if (!document.object("metadata").text("location").equals(table.location())) {
      throw new NotFoundException(
          ObjectKind.TABLE,
          table.name(),
          "Table %s was dropped, and its name is now another table's."
              .formatted(table.name().display()));
    }
    return document;
  }

  static boolean isDelta(ObjectInfo object) {
    return object instanceof TableInfo table && table.format().equals(FORMAT);
  }

  private Fields send(TableDocuments.Request request) {
    return parse(session.tableDocuments(FORMAT).commit(List.of(request)).get(0));
  }

  private static Fields parse(Document document) {
    return Fields.of(Json.parse(document.text().getBytes(UTF_8), "A table's document"), "");
  }
}
