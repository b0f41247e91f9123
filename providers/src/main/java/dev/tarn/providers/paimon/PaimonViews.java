package dev.tarn.providers.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import dev.tarn.formats.paimon.PaimonMetadata;
import dev.tarn.providers.source.Renaming;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.paimon.jdbc.JdbcCatalog;
import org.apache.paimon.jdbc.JdbcUtils;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.apache.paimon.view.View;
import org.apache.paimon.view.ViewChange;
import org.apache.paimon.view.ViewImpl;
import org.apache.paimon.view.ViewSchema;

/**
 * The views of a JDBC or REST catalog. The query for engines with no dialect of their own is the
 * dialect {@code query}.
 */
record PaimonViews(Backend backend) implements SourceViews {
  static final String DEFAULT = "query";

  // Paimon has no place for these. They are where Gravitino puts them, so that its views keep them.
  private static final String CATALOG = "gravitino.view.default-catalog";
  private static final String SCHEMA = "gravitino.view.default-schema";

  @Override
  public List<String> names(Name schema) {
    Supplier<List<String>> list =
        () ->
            backend.ask(
                ObjectKind.SCHEMA, schema, () -> backend.catalog().listViews(schema.last()));
    return backend.kind() == Backend.Kind.REST
        ? new ViewSwap(backend).recoverAll(schema, list)
        : list.get();
  }

  @Override
  public Optional<Found<ViewDefinition>> find(Name name) {
    return stored(name).map(view -> Found.of(describe(view)));
  }

  @Override
  public void create(Name name, ViewDefinition view) {
    backend.checkNew(name);
    View stored = view(name, view);
    backend.act(
        ObjectKind.VIEW,
        name,
        () -> backend.catalog().createView(Backend.identifier(name), stored, false));
  }

  @Override
  public void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan) {
    View before = stored(name).orElseThrow(() -> new NotFoundException(ObjectKind.VIEW, name));
    ViewDefinition described = describe(before);
    ViewDefinition planned = plan.apply(described);
    View after = view(target, planned);
    backend.checkNew(target);
    Renaming.around(
        name,
        target,
        (from, to) ->
            backend.act(
                ObjectKind.VIEW,
                to,
                () ->
                    backend
                        .catalog()
                        .renameView(Backend.identifier(from), Backend.identifier(to), false)),
        () -> {
          if (!after.query().equals(before.query())
              || !planned.query().columns().equals(described.query().columns())) {
            replace(target, after);
          } else if (!changes(before, after).isEmpty()) {
            backend.act(
                ObjectKind.VIEW,
                target,
                () ->
                    backend
                        .catalog()
                        .alterView(Backend.identifier(target), changes(before, after), false));
          }
        });
  }

  @Override
  public void drop(Name name) {
    backend.act(
        ObjectKind.VIEW, name, () -> backend.catalog().dropView(Backend.identifier(name), false));
  }

  /** Paimon has no change for a view's columns or its default query. */
  private void replace(Name name, View view) {
    if (backend.kind() == Backend.Kind.REST) {
      new ViewSwap(backend).replace(name, view);
      return;
    }
    JdbcCatalog jdbc = (JdbcCatalog) backend.catalog();
    String row =
        JsonSerdeUtil.toJson(
            new ViewSchema(
                view.rowType().getFields(),
                view.query(),
                view.dialects(),
                view.comment().orElse(null),
                view.options()));
    backend.locked(
        ObjectKind.VIEW,
        name,
        null,
        () -> {
          JdbcUtils.updateView(
              jdbc.getConnections(), jdbc.getCatalogKey(), name.parent().last(), name.last(), row);
          return name;
        });
  }

  private Optional<View> stored(Name name) {
    return backend
        .find(ObjectKind.VIEW, name, () -> backend.catalog().getView(Backend.identifier(name)))
        .or(
            () ->
                backend.kind() == Backend.Kind.REST
                    ? new ViewSwap(backend).recover(name)
                    : Optional.empty());
  }

  private static List<ViewChange> changes(View before, View after) {
    List<ViewChange> changes = new ArrayList<>();
    before.options().keySet().stream()
        .filter(key -> !after.options().containsKey(key))
        .forEach(key -> changes.add(ViewChange.removeOption(key)));
    after
        .options()
        .forEach(
            (key, value) -> {
              if (!value.equals(before.options().get(key))) {
                changes.add(ViewChange.setOption(key, value));
              }
            });
    before.dialects().keySet().stream()
        .filter(key -> !after.dialects().containsKey(key))
        .forEach(key -> changes.add(ViewChange.dropDialect(key)));
    after
        .dialects()
        .forEach(
            (dialect, sql) -> {
              if (!sql.equals(before.dialects().get(dialect))) {
                changes.add(
                    before.dialects().containsKey(dialect)
                        ? ViewChange.updateDialect(dialect, sql)
                        : ViewChange.addDialect(dialect, sql));
              }
            });
    if (!before.comment().equals(after.comment())) {
      changes.add(ViewChange.updateComment(after.comment().orElse(null)));
    }
    return changes;
  }

  private static ViewDefinition describe(View view) {
    List<Representation> representations =
        new ArrayList<>(List.of(new Representation(DEFAULT, view.query())));
    new TreeMap<>(view.dialects())
        .forEach(
            (dialect, sql) -> {
              if (!dialect.equalsIgnoreCase(DEFAULT)) {
                representations.add(new Representation(dialect, sql));
              }
            });
    Map<String, String> options = new HashMap<>(view.options());
    Query query =
        Query.of(PaimonMetadata.columns(view.rowType().getFields()), representations)
            .withDefaults(
                options.remove(CATALOG), Stream.ofNullable(options.remove(SCHEMA)).toList());
    return new ViewDefinition(query, view.comment().orElse(null), options);
  }

  private static View view(Name name, ViewDefinition view) {
    Query query = view.query();
    if (query.defaultSchema().size() > 1) {
      throw new InvalidArgumentException(
          "The default schema of a Paimon view cannot be a nested one.");
    }
    Map<String, String> options = new HashMap<>(view.properties());
    options.compute(CATALOG, (key, old) -> query.defaultCatalog());
    query.defaultSchema().forEach(schema -> options.put(SCHEMA, schema));
    return new ViewImpl(
        Backend.identifier(name),
        PaimonMetadata.viewFields(query.columns()),
        query.in(DEFAULT).orElse(query.representations().get(0)).sql(),
        new HashMap<>(dev.tarn.json.paimon.PaimonViews.dialects(query)),
        view.comment(),
        options);
  }
}
