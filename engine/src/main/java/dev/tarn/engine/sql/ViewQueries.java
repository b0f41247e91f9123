package dev.tarn.engine.sql;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.Name;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.engine.duckdb.Limits;
import dev.tarn.engine.sql.text.QueryText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Chooses which of a view's dialects runs. */
public final class ViewQueries {
  public static final String DIALECT = "duckdb";

  private ViewQueries() {}

  /**
   * The query with the columns that it gives, whatever ones it has.
   *
   * @throws UnsupportedException if none of its dialects can run
   */
  public static Query withColumns(Tarn tarn, Name view, Query query) {
    try (Execution execution = new Execution(Limits.forQueries(), remark -> {})) {
      Name schema = schemaOf(view, query);
      Scope scope =
          Scope.confined(tarn, schema, Scope.ViewOwners.NONE)
              .inside(view, Optional.empty(), schema);
      return new Query(
          bind(
                  execution,
                  scope,
                  query,
                  reasons ->
                      "Tarn cannot work out the view's columns, since %s. Give the columns, or add SQL for %s."
                          .formatted(reasons, DIALECT))
              .columns(),
          query.representations(),
          query.defaultCatalog(),
          query.defaultSchema(),
          query.spelling());
    }
  }

  static BoundQuery bind(Execution execution, Scope scope, ViewInfo view) {
    return bind(
        execution,
        scope,
        view.query(),
        reasons ->
            "The view %1$s has no SQL for %2$s, and %3$s. Add one: tarn view alter %1$s --dialect %2$s --sql QUERY"
                .formatted(view.name().display(), DIALECT, reasons));
  }

  /** Where a view's names are looked up. */
  static Name schemaOf(Name view, Query query) {
    List<String> parts = new ArrayList<>(view.prefix(1).parts());
    parts.add(requireNonNullElse(query.defaultCatalog(), view.prefix(2).last()));
    parts.addAll(
        query.defaultSchema().isEmpty()
            ? view.parts().subList(2, view.size() - 1)
            : query.defaultSchema());
    return new Name(parts);
  }

  private static BoundQuery bind(
      Execution execution, Scope scope, Query query, UnaryOperator<String> refusal) {
    Binder binder = new Binder(execution, scope);
    Optional<Representation> own = query.in(DIALECT);
    if (own.isPresent()) {
      List<QueryText> statements = QueryText.typed(own.get().sql()).statements();
      if (statements.size() != 1) {
        throw new InvalidArgumentException("Its SQL must be exactly one query.");
      }
      return binder.bind(statements.get(0));
    }
    List<String> reasons = new ArrayList<>();
    for (Representation other : query.representations()) {
      try {
        return binder.bind(PortableSql.parse(execution.database(), other));
      } catch (PortableSql.Doubt doubt) {
        reasons.add("its SQL for %s %s".formatted(other.dialect(), doubt.getMessage()));
      }
    }
    throw new UnsupportedException(refusal.apply(String.join(", and ", reasons)));
  }
}
