package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import java.util.Set;

/** What a query may use besides the tables that it names. */
final class Confinement {
  /** They make rows from their arguments alone. */
  static final Set<String> PURE_TABLE_FUNCTIONS =
      Set.of(
          "generate_series", "json_each", "json_tree", "range", "repeat", "repeat_row", "unnest");

  /** The functions of values that tell of DuckDB's state, change it, or run other SQL. */
  static final Set<String> INTROSPECTIVE =
      Set.of(
          "current_query",
          "current_setting",
          "currval",
          "format_type",
          "get_block_size",
          "getvariable",
          "json_serialize_plan",
          "nextval",
          "pg_get_constraintdef",
          "pg_get_viewdef",
          "setval",
          "stats",
          "write_log");

  private static final Set<String> QUERIES =
      Set.of("SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "CTE_NODE");

  private Confinement() {}

  /** Refuses parameters, a change within a query, and DuckDB's lists of its own objects. */
  static void requireQuery(SyntaxTree query) {
    for (JsonNode node : query.nodes()) {
      String type = node.path("type").asText();
      if (node.has("cte_map") && !QUERIES.contains(type)) {
        throw new UnsupportedException("A WITH clause can hold only queries, not changes.");
      }
      if (type.equals("VALUE_PARAMETER")) {
        throw new InvalidArgumentException(
            query.pointAt(node, "A query takes no parameters. Write the value in its place."));
      }
      if (node.has("at_clause") && !query.tables().contains(node)) {
        throw new InvalidArgumentException(
            query.pointAt(node, "A WITH query has no earlier rows. Only a table takes AT."));
      }
      if (type.equals("SHOW_REF") && !node.has("query")) {
        throw new UnsupportedException(
            "SHOW takes CATALOGS, SCHEMAS or TABLES, as a statement of its own. DESCRIBE gives a table's columns.");
      }
    }
  }

  /**
   * Refuses whatever reaches a file, a setting or anything else that is no table of the catalog.
   */
  static void requireOnlyTables(SyntaxTree query, String who) {
    for (JsonNode node : query.nodes()) {
      boolean givesRows = node.path("type").asText().equals("TABLE_FUNCTION");
      JsonNode call = givesRows ? node.path("function") : node;
      String function = Ascii.toLowerCase(call.path("function_name").asText());
      if (givesRows ? !PURE_TABLE_FUNCTIONS.contains(function) : INTROSPECTIVE.contains(function)) {
        throw new ForbiddenException(
            query.pointAt(
                node,
                "%s can read only the catalog's tables, so it cannot call %s."
                    .formatted(who, function)));
      }
    }
  }
}
