package dev.tarn.providers.iceberg;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.json.Comments;
import dev.tarn.providers.source.Warehouse;
import dev.tarn.storage.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.catalog.Namespace;

/** A catalog's namespaces. */
record IcebergSchemas(Backend backend) implements SourceSchemas {
  @Override
  public boolean keepsComments() {
    return true;
  }

  @Override
  public boolean keepsProperties() {
    return true;
  }

  @Override
  public boolean nests() {
    return backend.kind() != Backend.Kind.HIVE;
  }

  @Override
  public Set<String> builtIn() {
    return backend.kind() == Backend.Kind.HIVE ? Set.of("default") : Set.of();
  }

  @Override
  public List<String> names(Name parent) {
    Namespace namespace = Backend.namespace(parent);
    return backend
        .ask(ObjectKind.SCHEMA, parent, () -> backend.namespaces().listNamespaces(namespace))
        .stream()
        .filter(child -> child.length() > namespace.length())
        .map(child -> child.level(namespace.length()))
        .distinct()
        .toList();
  }

  @Override
  public Optional<Found<SchemaDefinition>> find(Name name) {
    try {
      return Optional.of(name)
          .filter(backend::canSpell)
          .map(
              spelled ->
                  backend.ask(
                      ObjectKind.SCHEMA,
                      name,
                      () -> backend.namespaces().loadNamespaceMetadata(Backend.namespace(name))))
          .map(
              all -> Found.of(new SchemaDefinition(Comments.in(all), Comments.without(all), null)));
    } catch (NotFoundException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean exists(Name name) {
    return backend.hasSchema(name);
  }

  @Override
  public void create(Name name, SchemaDefinition schema) {
    if (!backend.canSpell(name)
        || (backend.kind() == Backend.Kind.HIVE && !name.last().matches("\\w+"))) {
      throw new InvalidArgumentException(
          "The backend of the catalog %s cannot keep the name '%s'. Use letters, digits and underscores."
              .formatted(name.prefix(2).display(), name.last()));
    }
    if (backend.kind() != Backend.Kind.REST) {
      Warehouse.checkSegment(name);
    }
    Map<String, String> properties = Comments.with(schema.comment(), schema.properties());
    if (schema.storageRoot() != null) {
      properties.putIfAbsent("location", Location.parse(schema.storageRoot()).toLiteral());
    }
    backend.act(
        ObjectKind.SCHEMA,
        name,
        () -> backend.namespaces().createNamespace(Backend.namespace(name), properties));
  }

  @Override
  public void alter(Name name, SchemaDefinition before, SchemaDefinition after) {
    Map<String, String> old = Comments.with(before.comment(), before.properties());
    Map<String, String> set = Comments.with(after.comment(), after.properties());
    Set<String> removed = new HashSet<>(old.keySet());
    removed.removeAll(set.keySet());
    set.entrySet().removeAll(old.entrySet());
    backend.act(
        ObjectKind.SCHEMA,
        name,
        () -> {
          if (!set.isEmpty()) {
            backend.namespaces().setProperties(Backend.namespace(name), set);
          }
          if (!removed.isEmpty()) {
            backend.namespaces().removeProperties(Backend.namespace(name), removed);
          }
        });
  }

  /** Iceberg has no cascade. Tables are dropped one by one, and keep their files. */
  @Override
  public void drop(Name name, boolean cascade) {
    if (builtIn().contains(name.last())) {
      throw new InvalidArgumentException(
          "A metastore always has the database 'default'. Drop its tables instead.");
    }
    Namespace namespace = Backend.namespace(name);
    backend.act(
        ObjectKind.SCHEMA,
        name,
        () -> {
          if (cascade) {
            if (backend.hasViews()) {
              backend.views().listViews(namespace).forEach(backend.views()::dropView);
            }
            backend
                .catalog()
                .listTables(namespace)
                .forEach(table -> backend.catalog().dropTable(table, false));
          }
          backend.namespaces().dropNamespace(namespace);
        });
  }
}
