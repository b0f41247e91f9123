package dev.tarn.engine.sql;

import static java.util.stream.Collectors.joining;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.engine.duckdb.Sql;
import dev.tarn.engine.sql.text.QueryText;
import java.util.Arrays;
import java.util.List;

/**
 * Lists the values of each {@code PIVOT … ON column} that has no {@code IN}. DuckDB would find them
 * with a statement of its own, whose tables Tarn could neither see nor plan.
 */
public record PivotValues(Execution execution, Scope scope, QueryText query) {
  private static final int MAX_VALUES = 1000;
  private static final String[] AFTER_COLUMN = {
    ",", "IN", "USING", "GROUP", "ORDER", "LIMIT", "OFFSET", "UNION", "EXCEPT", "INTERSECT"
  };

  /** The query with all its lists. The tables are read for each one that it lacks. */
  public QueryText listed() {
    // A view's columns are fixed, so they cannot follow the data.
    return scope.views().isEmpty() && SyntaxTree.hasOpenPivot(execution.database(), query)
        ? listedFrom(0)
        : query;
  }

  /** A PIVOT may read others, whose ON then stands before its own. */
  private QueryText listedFrom(int first) {
    for (int on = first; on < query.tokens().size(); on++) {
      int pivot = query.has(on, "ON") ? pivotOf(on) : -1;
      int start = pivot < 0 ? -1 : unlisted(on + 1);
      if (start >= 0) {
        int end = next(start, AFTER_COLUMN);
        QueryText longer =
            QueryText.join(
                query.between(0, start),
                " (",
                query.between(start, end),
                ") IN (" + values(pivot, on, start, end) + ") ",
                query.between(end, query.tokens().size()));
        return new PivotValues(execution, scope, longer).listedFrom(on);
      }
    }
    return query;
  }

  /** The start of the first column of an ON, from this one on, that has no list, or -1. */
  private int unlisted(int start) {
    int end = next(start, AFTER_COLUMN);
    if (!query.has(end, "IN")) {
      return end > start ? start : -1;
    }
    int after = next(end + 1, AFTER_COLUMN);
    return query.has(after, ",") ? unlisted(after + 1) : -1;
  }

  /** The index of the PIVOT that an ON belongs to, or -1. */
  private int pivotOf(int on) {
    for (int i = on - 1; i >= 0; i--) {
      if ((query.has(i, "PIVOT") || query.has(i, "PIVOT_WIDER")) && next(i, "ON", "JOIN") == on) {
        return i;
      }
    }
    return -1;
  }

  private String values(int pivot, int on, int start, int end) {
    QueryText column = query.between(start, end);
    QueryText distinct =
        QueryText.join("SELECT DISTINCT ", column, " FROM ", query.between(pivot + 1, on));
    QueryText sorted =
        QueryText.join(
            "SELECT v::VARCHAR FROM (",
            behindWiths(0, pivot, distinct),
            ") t(v) WHERE v IS NOT NULL ORDER BY 1 LIMIT " + (MAX_VALUES + 1));
    List<String> values =
        execution.run(
            new Binder(execution, scope).bind(sorted).plan().text(), row -> row.getString(1));
    if (values.isEmpty() || values.size() > MAX_VALUES) {
      throw refusal(
          start,
          "PIVOT makes a column of each value, and finds %s."
              .formatted(values.isEmpty() ? "none" : "more than " + MAX_VALUES));
    }
    return values.stream().map(Sql::literal).collect(joining(", "));
  }

  /** Puts a query behind the WITH clauses, from a token on, that the PIVOT can see. */
  private QueryText behindWiths(int first, int pivot, QueryText inner) {
    int defined = first;
    QueryText rest = inner;
    for (int i = next(first, "("); i < pivot; i = next(query.closing(i) + 1, "(")) {
      if (query.closing(i) > pivot) {
        rest = behindWiths(i + 1, pivot, inner);
      } else if (query.has(first, "WITH")
          && (defined == first || query.has(defined, ","))
          && (query.has(i - 1, "AS") || query.has(i - 1, "MATERIALIZED"))) {
        defined = query.closing(i) + 1;
      }
    }
    return QueryText.join(query.between(first, defined), " FROM (", rest, ")");
  }

  /** The first of these words outside further brackets, or else the end of the enclosing ones. */
  private int next(int first, String... words) {
    int depth = 0;
    for (int i = first; i < query.tokens().size(); i++) {
      if (depth == 0 && isAny(i, words)) {
        return i;
      }
      depth += isAny(i, "(", "[", "{") ? 1 : isAny(i, ")", "]", "}") ? -1 : 0;
      if (depth < 0) {
        return i;
      }
    }
    return query.tokens().size();
  }

  private boolean isAny(int index, String... words) {
    return Arrays.stream(words).anyMatch(query.tokens().get(index)::is);
  }

  private InvalidArgumentException refusal(int token, String cause) {
    return new InvalidArgumentException(
        query.pointAt(
            query.tokens().get(token).start(),
            cause + " List those that you want, as in ON year IN (2029, 2030)."));
  }
}
