package dev.tarn.providers.postgresql;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import dev.tarn.providers.jdbc.Database;
import dev.tarn.providers.jdbc.SqlTables;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** A database's views, materialized ones among them. */
record PostgresViews(Database database, Relations relations) implements SourceViews {
  @Override
  public List<String> names(Name schema) {
    return relations.names(Relations.VIEWS, schema);
  }

  @Override
  public Optional<Found<ViewDefinition>> find(Name name) {
    return relations
        .find(Relations.VIEWS, name)
        .filter(view -> view.sql() != null)
        .map(
            view -> {
              String sql = requireNonNull(view.sql()).strip().replaceFirst(";$", "");
              Query query =
                  Query.of(
                      relations.columns(name, view),
                      List.of(new Representation(PostgresTables.FORMAT, sql)));
              return Found.of(
                      new ViewDefinition(query, view.comment(), Map.of()), view.owner(), null, null)
                  .withId(view.oid());
            });
  }

  @Override
  public void create(Name name, ViewDefinition definition) {
    throw SqlTables.viewsAreReadOnly(name);
  }

  @Override
  public void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan) {
    throw SqlTables.viewsAreReadOnly(name);
  }

  @Override
  public void drop(Name name) {
    Relations.Relation view =
        relations
            .find(Relations.VIEWS, name)
            .orElseThrow(() -> new NotFoundException(ObjectKind.VIEW, name));
    database.execute(
        ObjectKind.VIEW, name, List.of("DROP " + view.keyword() + " " + Quotes.relation(name)));
  }
}
