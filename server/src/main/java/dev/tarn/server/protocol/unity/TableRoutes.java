package dev.tarn.server.protocol.unity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import dev.tarn.json.unity.UnityColumns;
import dev.tarn.json.unity.UnityJson;
import dev.tarn.json.unity.UnityViews;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Routes;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tables, among which Unity counts views. Its clients write an external table's files themselves,
 * before or afterwards.
 */
final class TableRoutes {
  private static final String MANAGED = "MANAGED";
  private static final String EXTERNAL = "EXTERNAL";

  private TableRoutes() {}

  static void add(Routes routes) {
    routes.get("/tables", TableRoutes::list);
    routes.get("/table-summaries", TableRoutes::summaries);
    routes.post("/tables", call -> json(call, create(call, call.body())));
    routes.get("/tables/:name", call -> json(call, load(call, UnityRequests.fullName(call, 3))));
    routes.cache("/tables");
    routes.cache("/tables/:name");
    routes.delete(
        "/tables/:name",
        Routes.answering(
            UnityRequests.DELETED, call -> drop(call, UnityRequests.fullName(call, 3))));
  }

  private static JsonNode list(Call call) {
    Name schema = UnityRequests.schema(call);
    List<String> omitted =
        Stream.of("columns", "properties").filter(field -> call.flag("omit_" + field)).toList();
    PageRequest page = UnityRequests.page(call);
    return UnityRequests.pageJson(
        call,
        "tables",
        merged(
            call.tarn().tables().list(schema, page),
            call.tarn().views().list(schema, page),
            page.size()),
        object -> json(call, object).remove(omitted));
  }

  /**
   * The tables of a whole catalog, for clients that load each afterwards. A token is a schema and a
   * table.
   */
  private static JsonNode summaries(Call call) {
    Name catalog = UnityRequests.metalake(call).child(call.query("catalog_name"));
    Predicate<String> schemas = like(call.optionalQuery("schema_name_pattern"));
    Predicate<String> tables = like(call.optionalQuery("table_name_pattern"));
    Stream<Name> wanted =
        Page.<SchemaInfo>all(page -> call.tarn().schemas().list(catalog, page)).stream()
            .map(SchemaInfo::name)
            .filter(schema -> schemas.test(schema.last()));
    Page<TableInfo> page =
        UnityRequests.across(
            call, wanted, call.tarn().tables(), table -> tables.test(table.name().last()));
    return UnityRequests.pageJson(
        call,
        "tables",
        page,
        table ->
            Json.object()
                .put("full_name", table.name().display())
                .put("table_type", table.managed() ? "MANAGED" : "EXTERNAL"));
  }

  /**
   * A pattern of SQL's LIKE. Its parts are looked for in turn, since a regular expression could
   * take forever.
   */
  private static Predicate<String> like(@Nullable String pattern) {
    if (pattern == null) {
      return name -> true;
    }
    String[] parts = pattern.split("%", -1);
    return name -> {
      int at = 0;
      for (int i = 0; i < parts.length; i++) {
        String part =
            parts[i]
                .chars()
                .mapToObj(next -> next == '_' ? "." : Pattern.quote(Character.toString(next)))
                .collect(Collectors.joining());
        Matcher found =
            Pattern.compile((i == 0 ? "^" : "") + part + (i == parts.length - 1 ? "$" : ""))
                .matcher(name);
        if (!found.find(at)) {
          return false;
        }
        at = found.end();
      }
      return true;
    };
  }

  /** Both pages start after the same name, and each is full if its list goes on. */
  private static Page<ObjectInfo> merged(Page<TableInfo> tables, Page<ViewInfo> views, int size) {
    List<ObjectInfo> all =
        Stream.<ObjectInfo>concat(tables.items().stream(), views.items().stream())
            .sorted(Comparator.comparing(object -> object.name().last(), PageRequest.ORDER))
            .toList();
    boolean more = all.size() > size || tables.next() != null || views.next() != null;
    return more
        ? new Page<>(all.subList(0, size), all.get(size - 1).name().last())
        : new Page<>(all, null);
  }

  private static ObjectInfo create(Call call, Fields body) {
    Name name = UnityRequests.newMember(call, body);
    String type =
        body.choice(
            "table_type", List.of(MANAGED, EXTERNAL, UnityViews.VIEW, UnityViews.METRIC_VIEW));
    if (type.equals(MANAGED)) {
      return CommitRoutes.createStaged(call, name);
    }
    if (!type.equals(EXTERNAL)) {
      ViewDefinition view =
          new ViewDefinition(
              UnityViews.read(body), body.optionalText("comment"), body.properties("properties"));
      if (body.has("view_dependencies")) {
        body.object("view_dependencies")
            .objects("dependencies")
            .forEach(dependency -> requireDependency(call, dependency));
      }
      return call.tarn().views().create(name, view);
    }
    List<Fields> columns = body.objects("columns");
    TableDefinition definition =
        new TableDefinition(
            body.choice("data_source_format", UnityJson.FORMATS),
            body.text("storage_location"),
            UnityColumns.readDeclared(columns),
            UnityColumns.layout(columns),
            body.optionalText("comment"),
            body.properties("properties"));
    return call.tarn().tables().register(name, definition);
  }

  private static void requireDependency(Call call, Fields dependency) {
    if (dependency.has("table")) {
      try {
        load(
            call,
            UnityRequests.fullName(call, dependency.object("table").text("table_full_name"), 3));
      } catch (NotFoundException e) {
        throw new NotFoundException(
            ObjectKind.VIEW, null, "The view depends on what is not there: " + e.getMessage());
      }
    }
  }

  static ObjectInfo load(Call call, Name name) {
    try {
      return call.tarn().tables().load(name);
    } catch (NotFoundException noTable) {
      try {
        return call.tarn().views().load(name);
      } catch (NotFoundException noView) {
        noTable.addSuppressed(noView);
        throw noTable;
      }
    }
  }

  static void drop(Call call, Name name) {
    if (load(call, name) instanceof ViewInfo) {
      call.tarn().views().drop(name);
    } else {
      call.tarn().tables().drop(name);
    }
  }

  private static ObjectNode json(Call call, ObjectInfo object) {
    return object instanceof ViewInfo view
        ? UnityRequests.owned(call, UnityJson::view, view)
        : UnityRequests.owned(call, UnityJson::table, (TableInfo) object);
  }
}
