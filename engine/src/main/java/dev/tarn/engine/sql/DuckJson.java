package dev.tarn.engine.sql;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tarn.api.error.InternalException;
import dev.tarn.engine.duckdb.Declined;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.progress.Progress;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What DuckDB tells of a query as JSON. A tree whose {@code error} is true says why it has none.
 */
final class DuckJson {
  /** DuckDB limits the depth of expressions to 1,000, and each takes a few levels. */
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(4000).build())
              .build());

  /** Inside a string the quote would be escaped, so this finds only numbers. */
  private static final Pattern NOT_FINITE = Pattern.compile("(?i)(?<=\"value\":)-?(nan|inf)\\w*");

  private static volatile List<String> allOptimizers = List.of();

  private DuckJson() {}

  /** The syntax tree. */
  static JsonNode syntax(DuckDb database, String sql) {
    return ask(database, "json_serialize_sql(%s, skip_null := true)", sql);
  }

  /** The logical plan, before any optimizer. */
  static JsonNode boundPlan(DuckDb database, String sql) {
    return ask(database, "json_serialize_plan(%s, skip_null := true)", sql);
  }

  /** The logical plan, after only these optimizers. */
  static JsonNode plan(DuckDb database, String sql, List<String> optimizers) {
    try {
      List<String> others =
          allOptimizers(database).stream().filter(name -> !optimizers.contains(name)).toList();
      database.disableOptimizers(others);
      JsonNode plan =
          ask(database, "json_serialize_plan(%s, skip_null := true, optimize := true)", sql);
      database.disableOptimizers(List.of());
      return plan;
    } catch (Declined e) {
      throw QueryErrors.of(e);
    }
  }

  private static List<String> allOptimizers(DuckDb database) throws Declined {
    if (allOptimizers.isEmpty()) {
      allOptimizers =
          database.run("FROM duckdb_optimizers()", Progress.NONE, row -> row.getString(1));
    }
    return allOptimizers;
  }

  static JsonNode read(String json) {
    try {
      return JSON.readTree(NOT_FINITE.matcher(json).replaceAll("null"));
    } catch (JsonProcessingException e) {
      throw new InternalException("DuckDB's answer cannot be read: " + e.getOriginalMessage(), e);
    }
  }

  private static JsonNode ask(DuckDb database, String call, String sql) {
    try {
      String query = "SELECT " + call.formatted(Sql.literal(sql));
      return read(database.run(query, Progress.NONE, row -> row.getString(1)).get(0));
    } catch (Declined e) {
      throw QueryErrors.of(e);
    }
  }
}
