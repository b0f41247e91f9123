package dev.tarn.engine;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.duckdb.RowSet;
import dev.tarn.engine.progress.Observer;
import dev.tarn.engine.sql.Binder;
import dev.tarn.engine.sql.Browsing;
import dev.tarn.engine.sql.Execution;
import dev.tarn.engine.sql.Explanation;
import dev.tarn.engine.sql.PlannedQuery;
import dev.tarn.engine.sql.Scope;
import dev.tarn.engine.sql.SyntaxTree;
import dev.tarn.engine.sql.text.QueryText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs statements of SQL, one at a time, each in a DuckDB of its own. */
public final class SqlSession {
  private static final Set<String> QUERIES =
      Set.of(
          "(",
          "DESC",
          "DESCRIBE",
          "FROM",
          "PIVOT",
          "PIVOT_LONGER",
          "PIVOT_WIDER",
          "SELECT",
          "SHOW",
          "SUMMARIZE",
          "TABLE",
          "UNPIVOT",
          "VALUES",
          "WITH");

  private final Limits limits;
  private final Observer observer;
  private Scope scope;
  private volatile @Nullable Execution running;

  public SqlSession(Scope scope, Limits limits, Observer observer) {
    this.scope = scope;
    this.limits = limits;
    this.observer = observer;
  }

  /** Where names are looked up, which {@code USE} changes. */
  public Name schema() {
    return scope.schema();
  }

  /** As {@link #run(QueryText)}, for a text that must be exactly one statement. */
  public RowSet run(String sql) {
    List<QueryText> statements = QueryText.typed(sql).statements();
    if (statements.size() != 1) {
      throw new InvalidArgumentException(
          "One statement is expected, and there are %s.".formatted(statements.size()));
    }
    return run(statements.get(0));
  }

  /**
   * Runs a statement, or for a query gets it ready to run. The caller closes the result, which has
   * no columns if there is nothing to show.
   */
  public RowSet run(QueryText statement) {
    if (statement.has(0, "USE")) {
      scope = scope.in(new Browsing(scope, statement).used());
      return RowSet.of(List.of(), List.of());
    }
    Optional<RowSet> shown = new Browsing(scope, statement).shown();
    if (shown.isPresent()) {
      return shown.get();
    }
    Execution execution = new Execution(limits, observer);
    running = execution;
    RowSet result = null;
    try {
      result = execute(execution, statement);
      return result;
    } finally {
      if (!(result instanceof PlannedQuery)) {
        execution.close();
      }
    }
  }

  /** Stops the statement that is running, or whose rows are being read. Any thread may call it. */
  public void cancel() {
    Execution execution = running;
    if (execution != null) {
      execution.cancel();
    }
  }

  private RowSet execute(Execution execution, QueryText statement) {
    String verb = statement.tokens().get(0).text().toUpperCase(Locale.ROOT);
    if (QUERIES.contains(verb)) {
      return new Binder(execution, scope).bind(statement).plan();
    }
    SyntaxTree.check(execution.database(), statement);
    if (verb.equals("EXPLAIN")) {
      return Explanation.of(execution, scope, statement);
    }
    throw new UnsupportedException(
        statement.pointAt(
            0,
            "Tarn's SQL has no %s of this kind. It reads and changes rows; commands such as 'tarn table alter' and 'tarn view create' change the catalog."
                .formatted(verb)));
  }
}
