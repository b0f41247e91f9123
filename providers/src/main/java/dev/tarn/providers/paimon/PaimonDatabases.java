package dev.tarn.providers.paimon;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.source.SourceViews;
import dev.tarn.json.Comments;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.paimon.catalog.PropertyChange;

/**
 * A catalog's databases. On a file system they are only folders, so Tarn keeps what is said of
 * them.
 */
record PaimonDatabases(
    Backend backend, Optional<SourceViews> views, Optional<SourceSchemas> metastore)
    implements SourceSchemas {
  @Override
  public boolean keepsComments() {
    return backend.kind() != Backend.Kind.FILESYSTEM;
  }

  @Override
  public boolean keepsProperties() {
    return keepsComments();
  }

  @Override
  public Set<String> builtIn() {
    return Set.of("default");
  }

  @Override
  public List<String> names(Name catalog) {
    return backend.ask(ObjectKind.CATALOG, catalog, backend.catalog()::listDatabases);
  }

  @Override
  public Optional<Found<SchemaDefinition>> find(Name name) {
    return backend
        .find(ObjectKind.SCHEMA, name, () -> backend.catalog().getDatabase(name.last()))
        .map(
            database ->
                Found.of(
                    new SchemaDefinition(
                        database.comment().orElse(Comments.in(database.options())),
                        Comments.without(database.options()),
                        null)));
  }

  @Override
  public void create(Name name, SchemaDefinition schema) {
    backend.checkNew(name);
    if (schema.storageRoot() != null) {
      throw new InvalidArgumentException(
          "A Paimon database takes no storage root: it lies in its catalog's warehouse.");
    }
    backend.act(
        ObjectKind.SCHEMA,
        name,
        () ->
            backend
                .catalog()
                .createDatabase(
                    name.last(), false, Comments.with(schema.comment(), schema.properties())));
  }

  @Override
  public void alter(Name name, SchemaDefinition before, SchemaDefinition after) {
    Map<String, String> old = Comments.with(before.comment(), before.properties());
    Map<String, String> next = Comments.with(after.comment(), after.properties());
    List<PropertyChange> changes = new ArrayList<>();
    old.keySet().stream()
        .filter(key -> !next.containsKey(key))
        .forEach(key -> changes.add(PropertyChange.removeProperty(key)));
    // A metastore's catalog loses the comment and the location unless it is given them again.
    next.forEach(
        (key, value) -> {
          if (backend.kind() == Backend.Kind.HIVE || !value.equals(old.get(key))) {
            changes.add(PropertyChange.setProperty(key, value));
          }
        });
    backend.act(
        ObjectKind.SCHEMA,
        name,
        () -> backend.catalog().alterDatabase(name.last(), changes, false));
  }

  /**
   * Paimon's own cascade leaves a JDBC catalog's files behind, and in a metastore takes along the
   * tables that are not Paimon's.
   */
  @Override
  public void drop(Name name, boolean cascade) {
    if (cascade) {
      PaimonTables tables = new PaimonTables(backend);
      tables.names(name).forEach(table -> tables.requireOwnFolderOnly(name.child(table)));
      views.ifPresent(all -> all.names(name).forEach(view -> all.drop(name.child(view))));
      tables.names(name).forEach(table -> tables.drop(name.child(table), true));
    }
    metastore.ifPresentOrElse(
        databases -> databases.drop(name, false),
        () ->
            backend.act(
                ObjectKind.SCHEMA,
                name,
                () -> backend.catalog().dropDatabase(name.last(), false, false)));
  }
}
