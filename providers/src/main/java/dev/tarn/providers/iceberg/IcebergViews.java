package dev.tarn.providers.iceberg;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceViews;
import dev.tarn.formats.iceberg.IcebergMetadata;
import dev.tarn.json.Comments;
import dev.tarn.providers.source.Renaming;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewOperations;
import org.apache.iceberg.view.ViewProperties;

/** A catalog's views, in neutral terms. */
record IcebergViews(Backend backend) implements SourceViews {
  private static final String MAY_DROP_DIALECT = ViewProperties.REPLACE_DROP_DIALECT_ALLOWED;

  @Override
  public List<String> names(Name schema) {
    return backend
        .ask(ObjectKind.SCHEMA, schema, () -> backend.views().listViews(Backend.namespace(schema)))
        .stream()
        .map(TableIdentifier::name)
        .toList();
  }

  @Override
  public Optional<Found<ViewDefinition>> find(Name name) {
    return operations(name)
        .map(ViewOperations::current)
        .map(
            view ->
                new Found<>(
                    describe(view),
                    view.properties().get("owner"),
                    versionsOf(view).get(0).createdAt(),
                    Instant.ofEpochMilli(view.currentVersion().timestampMillis()),
                    view.currentVersionId(),
                    view.uuid()));
  }

  @Override
  public boolean exists(Name name) {
    try {
      return operations(name).isPresent();
    } catch (StorageException | UnsupportedException e) {
      return true;
    }
  }

  @Override
  public Optional<List<ViewVersion>> versions(Name name) {
    return Optional.of(versionsOf(load(name).current()));
  }

  @Override
  public void create(Name name, ViewDefinition view) {
    backend.checkNew(name);
    Query query = view.query();
    ViewBuilder builder =
        backend
            .views()
            .buildView(Backend.identifier(name))
            .withSchema(IcebergMetadata.viewSchema(query.columns()))
            .withDefaultCatalog(query.defaultCatalog())
            .withDefaultNamespace(defaultNamespace(query, Backend.namespace(name.parent())))
            .withProperties(Comments.with(view.comment(), view.properties()));
    query.representations().forEach(each -> builder.withQuery(each.dialect(), each.sql()));
    backend.act(ObjectKind.VIEW, name, builder::create);
  }

  @Override
  public void alter(Name name, Name target, UnaryOperator<ViewDefinition> plan) {
    ViewDefinition before = describe(load(name).current());
    ViewDefinition after = plan.apply(before);
    if (!target.equals(name)) {
      backend.checkNew(target);
    }
    // Iceberg lets a dialect go only while the view has a property that says so.
    boolean dropsDialect =
        before.query().representations().stream()
            .anyMatch(each -> after.query().in(each.dialect()).isEmpty());
    Map<String, String> properties = Comments.with(after.comment(), after.properties());
    Renaming.around(
        name,
        target,
        (from, to) ->
            backend.act(
                ObjectKind.VIEW,
                to,
                () -> backend.views().renameView(Backend.identifier(from), Backend.identifier(to))),
        () -> {
          commit(
              target,
              base -> {
                ViewMetadata.Builder next = withProperties(base, properties);
                if (dropsDialect) {
                  next.setProperties(Map.of(MAY_DROP_DIALECT, "true"));
                }
                return after.query().equals(before.query())
                    ? next
                    : withQuery(next, base, after.query());
              });
          if (dropsDialect) {
            commit(target, base -> withProperties(base, properties));
          }
        });
  }

  @Override
  public void drop(Name name) {
    backend.act(ObjectKind.VIEW, name, () -> backend.views().dropView(Backend.identifier(name)));
  }

  ViewMetadata commit(Name name, Function<ViewMetadata, ViewMetadata.Builder> change) {
    ViewOperations operations = load(name);
    ViewMetadata base = operations.current();
    ViewMetadata next = IcebergMetadata.explained(() -> change.apply(base).build());
    return next.changes().isEmpty()
        ? base
        : backend.ask(
            ObjectKind.VIEW,
            name,
            () -> {
              operations.commit(base, next);
              return operations.current();
            });
  }

  ViewOperations load(Name name) {
    return operations(name).orElseThrow(() -> new NotFoundException(ObjectKind.VIEW, name));
  }

  private Optional<ViewOperations> operations(Name name) {
    return backend.ask(
        ObjectKind.VIEW,
        name,
        () -> {
          try {
            return backend.canSpell(name.parent())
                ? Optional.of(
                    ((BaseView) backend.views().loadView(Backend.identifier(name))).operations())
                : Optional.empty();
          } catch (NoSuchViewException e) {
            return Optional.empty();
          }
        });
  }

  private static ViewMetadata.Builder withProperties(
      ViewMetadata base, Map<String, String> properties) {
    Map<String, String> set = new HashMap<>(properties);
    set.entrySet().removeAll(base.properties().entrySet());
    Set<String> removed = new HashSet<>(base.properties().keySet());
    removed.removeAll(properties.keySet());
    return ViewMetadata.buildFrom(base).removeProperties(removed).setProperties(set);
  }

  private static ViewMetadata.Builder withQuery(
      ViewMetadata.Builder view, ViewMetadata base, Query query) {
    Schema schema = IcebergMetadata.viewSchema(query.columns());
    ImmutableViewVersion.Builder version =
        ImmutableViewVersion.builder()
            // The builder gives both their real numbers.
            .versionId(1)
            .schemaId(schema.schemaId())
            .timestampMillis(System.currentTimeMillis())
            .defaultCatalog(query.defaultCatalog())
            .defaultNamespace(defaultNamespace(query, base.currentVersion().defaultNamespace()));
    query
        .representations()
        .forEach(
            each ->
                version.addRepresentations(
                    ImmutableSQLViewRepresentation.builder()
                        .dialect(each.dialect())
                        .sql(each.sql())
                        .build()));
    return view.setCurrentVersion(version.build(), schema);
  }

  /** Iceberg insists on one. */
  private static Namespace defaultNamespace(Query query, Namespace otherwise) {
    return query.defaultSchema().isEmpty()
        ? otherwise
        : Namespace.of(query.defaultSchema().toArray(String[]::new));
  }

  private static ViewDefinition describe(ViewMetadata view) {
    return new ViewDefinition(
        IcebergMetadata.describe(view.currentVersion(), view).query(),
        Comments.in(view.properties()),
        Comments.without(view.properties()));
  }

  private static List<ViewVersion> versionsOf(ViewMetadata view) {
    return view.versions().stream()
        .map(version -> IcebergMetadata.describe(version, view))
        .sorted(Comparator.comparingInt(ViewVersion::number))
        .toList();
  }
}
