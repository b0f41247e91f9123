package dev.tarn.engine.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.Representation;
import dev.tarn.engine.duckdb.DuckDb;
import dev.tarn.engine.sql.text.QueryText;
import dev.tarn.engine.sql.text.Token;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The part of SQL that means the same to DuckDB as to another engine. It is a list of what is known
 * to, so whatever nobody thought of is doubted. Engines differ on division, casts, rounding, the
 * case of letters, patterns, dates' arithmetic and where nulls sort.
 */
final class PortableSql {
  /** They compare text by its bytes. To the first two, "a" is a string. */
  private static final List<String> DIALECTS = List.of("spark", "hive", "trino", "presto");

  private static final Set<String> NODES =
      Set.of(
          "SELECT_NODE",
          "SET_OPERATION_NODE",
          "BASE_TABLE",
          "JOIN",
          "SUBQUERY",
          "EMPTY",
          "COLUMN_REF",
          "STAR",
          "VALUE_CONSTANT",
          "CASE_EXPR",
          "CONJUNCTION_AND",
          "CONJUNCTION_OR",
          "OPERATOR_NOT",
          "OPERATOR_IS_NULL",
          "OPERATOR_IS_NOT_NULL",
          "OPERATOR_COALESCE",
          "COMPARE_EQUAL",
          "COMPARE_NOTEQUAL",
          "COMPARE_LESSTHAN",
          "COMPARE_GREATERTHAN",
          "COMPARE_LESSTHANOREQUALTO",
          "COMPARE_GREATERTHANOREQUALTO",
          "COMPARE_BETWEEN",
          "COMPARE_IN",
          "COMPARE_NOT_IN",
          "COMPARE_DISTINCT_FROM",
          "COMPARE_NOT_DISTINCT_FROM",
          "DISTINCT_MODIFIER",
          "ORDER_MODIFIER",
          "LIMIT_MODIFIER",
          "ORDER_DEFAULT",
          "ASCENDING",
          "DESCENDING");

  /** Where another engine's arithmetic would wrap round, DuckDB's fails. */
  private static final Set<String> FUNCTIONS =
      Set.of(
          "count", "count_star", "min", "max", "sum", "abs", "nullif", "+", "-", "*", "~~", "!~~");

  /** They are columns to the parser, and depend on who asks, and in which zone. */
  private static final Pattern AMBIENT =
      Pattern.compile("(?i)current_\\w+|localtime(stamp)?|(session_)?user");

  /** Beside a whole number, DuckDB would round it. Beside a time, it depends on the zone. */
  private static final Pattern COERCED =
      Pattern.compile("'\\s*([-+]?\\d*[._eE]\\d.*|\\d{4}-\\d\\d-\\d\\d.+)'");

  private PortableSql() {}

  /** A clause that says why the meaning may differ. */
  static final class Doubt extends Exception {
    private static final long serialVersionUID = 1;

    Doubt(String clause) {
      super(clause);
    }

    static Doubt about(String what) {
      return new Doubt("has %s, which may mean something else in DuckDB".formatted(what));
    }
  }

  static SyntaxTree parse(DuckDb database, Representation sql) throws Doubt {
    int dialect = DIALECTS.indexOf(Ascii.toLowerCase(sql.dialect()));
    if (dialect < 0) {
      throw new Doubt("is in a dialect that Tarn cannot vouch for");
    }
    List<QueryText> statements = QueryText.typed(sql.sql()).statements();
    if (statements.size() != 1) {
      throw new Doubt("is not one query");
    }
    checkTokens(statements.get(0), sql.sql(), dialect < 2);
    SyntaxTree query;
    try {
      query = SyntaxTree.parse(database, statements.get(0));
    } catch (InvalidArgumentException | UnsupportedException e) {
      throw new Doubt("is not valid in DuckDB's dialect");
    }
    checkTree(query);
    return query;
  }

  private static void checkTokens(QueryText text, String typed, boolean quotesAreStrings)
      throws Doubt {
    if (typed.contains("\\")) {
      throw Doubt.about("a backslash");
    }
    Token.Kind before = Token.Kind.SIGN;
    for (Token token : text.tokens()) {
      boolean doubtful =
          switch (token.kind()) {
            case QUOTED ->
                quotesAreStrings && token.text().startsWith("\"") && typed.contains(token.text());
            case STRING ->
                before == Token.Kind.STRING
                    || !token.text().startsWith("'")
                    || (quotesAreStrings && token.unquoted().contains("'"))
                    || COERCED.matcher(token.text()).matches();
            // Spark's 1L, 2D and 3Y would be numbers with an alias.
            case WORD ->
                token.text().matches("\\d+\\D.*") || AMBIENT.matcher(token.text()).matches();
            case BLANK, UNCLOSED, SIGN -> false;
          };
      if (doubtful) {
        throw Doubt.about(token.text());
      }
      before = token.kind();
    }
  }

  private static void checkTree(SyntaxTree query) throws Doubt {
    boolean limited = query.nodes().stream().anyMatch(node -> is(node, "LIMIT_MODIFIER"));
    for (JsonNode node : query.nodes()) {
      String type = node.path("type").asText();
      if (is(node, "FUNCTION")) {
        String function = Ascii.toLowerCase(node.path("function_name").asText());
        if (!FUNCTIONS.contains(function)) {
          throw Doubt.about(function);
        }
      } else if (is(node, "OPERATOR_CAST")) {
        if (!isPlainConstant(node)) {
          throw Doubt.about("a cast");
        }
      } else if (!type.isEmpty()
          && !NODES.contains(type)
          && !node.path("class").asText().equals("TYPE")) {
        throw Doubt.about(Ascii.toLowerCase(type).replace('_', ' '));
      }
      if (node.has("sample") || node.has("at_clause")) {
        throw Doubt.about("a sample or a version");
      }
      if (limited && node.path("null_order").asText().equals("ORDER_DEFAULT")) {
        throw Doubt.about("a LIMIT after an ORDER BY without NULLS FIRST or NULLS LAST");
      }
    }
  }

  /** {@code DATE '2030-01-31'} and {@code TRUE} are casts in the tree. */
  private static boolean isPlainConstant(JsonNode cast) {
    String value = cast.path("child").path("literal").path("text").asText();
    return value.matches("\\d{4}-\\d\\d-\\d\\d")
        && cast.findValuesAsText("type_name").stream().allMatch("date"::equalsIgnoreCase);
  }

  private static boolean is(JsonNode node, String type) {
    return node.path("type").asText().equals(type);
  }
}
