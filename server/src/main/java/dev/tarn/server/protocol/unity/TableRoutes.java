package dev.tarn.server.protocol.unity;

import static dev.tarn.server.protocol.unity.UnityRequests.DELETED;
import static dev.tarn.server.protocol.unity.UnityRequests.fullName;
import static dev.tarn.server.protocol.unity.UnityRequests.metalake;
import static dev.tarn.server.protocol.unity.UnityRequests.newName;
import static dev.tarn.server.protocol.unity.UnityRequests.page;
import static dev.tarn.server.protocol.unity.UnityRequests.pageJson;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.Name;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.unity.UnityColumns;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.stream.Stream;

/** Tables. Unity's clients write an external table's files themselves, before or afterwards. */
final class TableRoutes {
  private TableRoutes() {}

  static void add(Routes routes) {
    routes.get("/tables", TableRoutes::list);
    routes.post("/tables", call -> UnityJson.table(create(call, call.body())));
    routes.get(
        "/tables/:name", call -> UnityJson.table(call.tarn().tables().load(fullName(call, 3))));
    routes.delete(
        "/tables/:name",
        Routes.answering(DELETED, call -> call.tarn().tables().drop(fullName(call, 3))));
  }

  private static JsonNode list(Call call) {
    Name schema = metalake(call).child(call.query("catalog_name")).child(call.query("schema_name"));
    List<String> omitted =
        Stream.of("columns", "properties").filter(field -> call.flag("omit_" + field)).toList();
    return pageJson(
        "tables",
        call.tarn().tables().list(schema, page(call)),
        table -> UnityJson.table(table).remove(omitted));
  }

  private static TableInfo create(Call call, Fields body) {
    Name name =
        metalake(call)
            .child(body.text("catalog_name"))
            .child(body.text("schema_name"))
            .child(newName(body, "name"));
    body.choice("table_type", List.of("EXTERNAL"));
    List<Fields> columns = body.objects("columns");
    TableDefinition definition =
        new TableDefinition(
            body.choice("data_source_format", UnityJson.FORMATS),
            body.text("storage_location"),
            UnityColumns.read(columns),
            UnityColumns.layout(columns),
            body.optionalText("comment"),
            body.properties("properties"));
    return call.tarn().tables().register(name, definition);
  }
}
