package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.sql.text.QueryText;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;

/** One query, as DuckDB has parsed it. */
public final class SyntaxTree {
  private final QueryText text;
  private final JsonNode root;
  private final List<JsonNode> nodes = new ArrayList<>();
  private final List<JsonNode> tables = new ArrayList<>();

  private SyntaxTree(QueryText text, JsonNode root) {
    this.text = text;
    this.root = root;
    visit(root, Set.of());
  }

  /**
   * Parses a query.
   *
   * @throws InvalidArgumentException if the text is anything else
   */
  public static SyntaxTree parse(DuckDb database, QueryText text) {
    JsonNode parsed = DuckJson.syntax(database, text.toString());
    if (isOtherStatement(parsed)) {
      throw hasOpenPivot(database, text)
          ? new UnsupportedException(
              "This PIVOT needs its values listed, as in PIVOT orders ON year IN (2029, 2030) USING sum(total).")
          : new InvalidArgumentException(text.pointAt(0, "A query is expected here."));
    }
    if (parsed.path("error").asBoolean()) {
      throw QueryErrors.of(parsed, text);
    }
    if (parsed.path("statements").size() != 1) {
      throw new InvalidArgumentException("Exactly one query is expected.");
    }
    return new SyntaxTree(text, parsed.path("statements").path(0).path("node"));
  }

  /** Throws DuckDB's syntax error, if a statement of any kind has one. */
  public static void check(DuckDb database, QueryText statement) {
    JsonNode parsed = DuckJson.syntax(database, statement.toString());
    if (parsed.path("error").asBoolean() && !isOtherStatement(parsed)) {
      throw QueryErrors.of(parsed, statement);
    }
  }

  /** Whether a PIVOT takes its columns from the data, which to DuckDB is several statements. */
  static boolean hasOpenPivot(DuckDb database, QueryText query) {
    return query.tokens().stream().anyMatch(token -> token.is("pivot") || token.is("pivot_wider"))
        && isOtherStatement(DuckJson.syntax(database, query.toString()));
  }

  private static boolean isOtherStatement(JsonNode parsed) {
    return parsed.path("error_message").asText().startsWith("Only SELECT statements");
  }

  public QueryText text() {
    return text;
  }

  public JsonNode root() {
    return root;
  }

  /** Every object in the tree. */
  List<JsonNode> nodes() {
    return nodes;
  }

  /** The names of tables, without those that mean a query of a WITH clause. */
  List<JsonNode> tables() {
    return tables;
  }

  /** The parts of a table's name. */
  static List<String> path(JsonNode table) {
    return texts(table.path("qualified_name").path("path"));
  }

  static List<String> texts(JsonNode array) {
    return Streams.stream(array).map(JsonNode::asText).toList();
  }

  /** The index of a node's first character, which DuckDB does not record for every node. */
  OptionalInt start(JsonNode node) {
    JsonNode position = node.path("query_location");
    return position.canConvertToInt()
        ? OptionalInt.of(text.indexOfByte(position.asInt()))
        : OptionalInt.empty();
  }

  /** A message, with a node's place if it has one. */
  String pointAt(JsonNode node, String message) {
    OptionalInt start = start(node);
    return start.isPresent() ? text.pointAt(start.getAsInt(), message) : message;
  }

  /**
   * A name that is wrongly taken for a WITH query would reach DuckDB's own tables. So such a query
   * is known only after its definition, and in the second half of its own recursion.
   */
  private void visit(JsonNode node, Set<List<String>> outer) {
    if (node.isArray()) {
      node.forEach(item -> visit(item, outer));
      return;
    }
    if (!node.isObject()) {
      return;
    }
    nodes.add(node);
    Set<List<String>> known = node.has("cte_map") ? new HashSet<>(outer) : outer;
    for (JsonNode query : node.path("cte_map").path("map")) {
      visit(query.path("value"), known);
      known.add(List.of(Ascii.toLowerCase(query.path("key").asText())));
    }
    String type = node.path("type").asText();
    if (type.equals("BASE_TABLE")
        && !known.contains(path(node).stream().map(Ascii::toLowerCase).toList())) {
      tables.add(node);
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (type.equals("RECURSIVE_CTE_NODE") && field.getKey().equals("right")) {
        String own = Ascii.toLowerCase(node.path("cte_name").asText());
        visit(field.getValue(), Sets.union(known, Set.of(List.of(own), List.of("recurring", own))));
      } else if (!field.getKey().equals("cte_map")) {
        visit(field.getValue(), known);
      }
    }
  }
}
