package dev.tarn.server.protocol.gravitino;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.TableChange;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.gravitino.GravitinoColumns;
import dev.tarn.json.gravitino.GravitinoLayouts;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.Map;

/** Tables, whose format and location this protocol has as properties. */
final class TableRoutes {
  static final String FORMAT = "format";
  static final String LOCATION = "location";
  private static final String DEFAULT_FORMAT = "iceberg";
  private static final String ALL = SchemaRoutes.ONE + "/tables";
  private static final String ONE = ALL + "/:table";

  private TableRoutes() {}

  static void add(Routes routes) {
    routes.get(ALL, call -> GravitinoJson.members(call, call.tarn().tables()::names));
    routes.post(ALL, call -> answer(create(call, call.body())));
    routes.get(ONE, call -> answer(call.tarn().tables().load(name(call))));
    routes.cache(ALL);
    routes.cache(ONE);
    routes.put(
        ONE,
        call ->
            answer(alter(call, Updates.read(call, update -> TableUpdates.change(call, update)))));
    routes.delete(ONE, call -> GravitinoJson.dropped(ObjectKind.TABLE, () -> drop(call)));
  }

  private static TableInfo create(Call call, Fields body) {
    Name name = GravitinoNames.newMember(call, ObjectKind.TABLE);
    Map<String, String> properties = body.properties("properties");
    String format = requireNonNullElse(properties.remove(FORMAT), defaultFormat(call));
    String location = properties.remove(LOCATION);
    TableDefinition definition =
        new TableDefinition(
            format,
            location,
            GravitinoColumns.read(body),
            GravitinoLayouts.read(body),
            body.optionalText("comment"),
            properties);
    return GravitinoNames.taking(
        ObjectKind.TABLE, () -> call.tarn().tables().create(name, definition));
  }

  private static String defaultFormat(Call call) {
    return call.tarn().catalogs().load(GravitinoNames.catalog(call)).federated()
        ? TableDefinition.SOURCE_FORMAT
        : DEFAULT_FORMAT;
  }

  private static TableInfo alter(Call call, List<TableChange> changes) {
    return GravitinoNames.taking(
        ObjectKind.TABLE, () -> call.tarn().tables().alter(name(call), changes));
  }

  private static void drop(Call call) {
    if (call.flag("purge")) {
      call.tarn().tables().purge(name(call));
    } else {
      call.tarn().tables().drop(name(call));
    }
  }

  private static Name name(Call call) {
    return GravitinoNames.member(call, "table");
  }

  private static JsonNode answer(TableInfo table) {
    ObjectNode json = GravitinoJson.object(table);
    ObjectNode properties = json.withObjectProperty("properties").put(FORMAT, table.format());
    if (table.location() != null) {
      properties.put(LOCATION, table.location());
    }
    json.set("columns", GravitinoColumns.write(table.columns()));
    GravitinoLayouts.write(table.layout(), json);
    return GravitinoJson.ok("table", json);
  }
}
