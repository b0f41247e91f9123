package dev.tarn.engine.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Type;
import dev.tarn.engine.sql.CatalogNames;
import dev.tarn.engine.sql.Execution;
import dev.tarn.engine.sql.Scope;
import dev.tarn.engine.sql.SourceTypes;
import dev.tarn.engine.sql.SyntaxTree;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.formats.database.DatabaseTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * DuckDB has no such types as VARCHAR(20) and TIMESTAMP(3). A column that comes straight from the
 * query's one table gets its type back, and its comment.
 */
record CopiedColumns(Execution execution, Scope scope) {
  List<Column> of(QueryText text, List<Column> result) {
    JsonNode query = SyntaxTree.parse(execution.database(), text).root();
    JsonNode from = query.path("from_table");
    if (!from.path("type").asText().equals("BASE_TABLE")
        || from.has("at_clause")
        || !query.path("cte_map").path("map").isEmpty()
        || !from.path("column_name_alias").isEmpty()) {
      return result;
    }
    List<Column> stored = columnsOf(from.path("qualified_name").path("path"));
    Map<String, String> origins = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (JsonNode item : query.path("select_list")) {
      JsonNode path = item.path("column_names");
      if (item.path("type").asText().equals("STAR")
          && item.path("replace_list").isEmpty()
          && item.path("rename_list").isEmpty()) {
        stored.forEach(column -> origins.putIfAbsent(column.name(), column.name()));
        item.path("exclude_list").forEach(name -> origins.remove(name.asText()));
      } else if (path.size() == 1 || (path.size() == 2 && path.get(0).equals(from.path("alias")))) {
        String origin = path.get(path.size() - 1).asText();
        origins.putIfAbsent(
            item.path("alias").asText().isEmpty() ? origin : item.path("alias").asText(), origin);
      } else {
        origins.putIfAbsent(item.path("alias").asText(), "");
      }
    }
    return result.stream()
        .map(
            column ->
                stored.stream()
                    .filter(each -> each.name().equalsIgnoreCase(origins.get(column.name())))
                    .filter(each -> !Assignment.isNested(each.type()))
                    .filter(
                        each ->
                            SourceTypes.readable(each.type()).equals(Optional.of(column.type())))
                    .findFirst()
                    .map(each -> Column.of(column.name(), each.type(), each.comment()))
                    .orElse(column))
        .toList();
  }

  /** A database's CHAR is read without its padding, which a copy must not gain. */
  private static Column unpadded(Column column, TableInfo table) {
    return DatabaseTable.isFor(table.format()) && column.type().kind() == Type.Kind.CHAR
        ? column.withType(Type.varchar(((Type.Sized) column.type()).length()))
        : column;
  }

  private List<Column> columnsOf(JsonNode path) {
    try {
      Name name = scope.table(Streams.stream(path).map(JsonNode::asText).toList());
      return new CatalogNames(scope.tarn()).relation(name) instanceof TableInfo table
          ? table.columns().stream().map(column -> unpadded(column, table)).toList()
          : List.of();
    } catch (NotFoundException | InvalidArgumentException file) {
      return List.of();
    }
  }
}
