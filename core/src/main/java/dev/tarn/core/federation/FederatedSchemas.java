package dev.tarn.core.federation;

import dev.tarn.api.Change;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.SchemaDefinition;
import dev.tarn.api.SchemaInfo;
import dev.tarn.api.Schemas;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.core.definitions.Description;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.source.Found;
import dev.tarn.core.source.Pages;
import dev.tarn.core.source.SourceSchemas;
import dev.tarn.core.store.body.NoteBody;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A source's schemas, with what Tarn keeps of them laid over. */
final class FederatedSchemas implements Schemas {
  private final SourceCall call;
  private final SourceSchemas schemas;

  FederatedSchemas(SourceCall call) {
    this.call = call;
    this.schemas = call.source().schemas();
  }

  @Override
  public SchemaInfo create(Name given, SchemaDefinition definition) {
    Name name = call.fold(given);
    if (!call.couldHold(name)) {
      throw call.lacks("nested schemas");
    }
    name.parts().stream().skip(2).forEach(part -> Names.checkNew(ObjectKind.SCHEMA, part));
    return call.changing(
        ObjectKind.SCHEMA,
        name,
        () -> {
          if (schemas.exists(name)) {
            throw new AlreadyExistsException(ObjectKind.SCHEMA, name);
          }
          imply(name.parent());
          schemas.create(name, forSource(definition));
          call.notes().write(name, noteOf(definition));
          return load(name);
        });
  }

  @Override
  public SchemaInfo load(Name given) {
    Name name = call.fold(given);
    return find(name).orElseThrow(() -> call.missing(ObjectKind.SCHEMA, name));
  }

  @Override
  public Page<SchemaInfo> list(Name given, PageRequest page) {
    Name parent = call.fold(given);
    call.requireContainer(parent);
    return SourceCall.described(Pages.of(children(parent), page), name -> find(parent.child(name)));
  }

  @Override
  public SchemaInfo alter(Name given, List<Change> changes) {
    Name name = call.fold(given);
    return call.changing(
        ObjectKind.SCHEMA,
        name,
        () -> {
          SchemaInfo schema = load(name);
          Description changed =
              new Description(name.last(), schema.comment(), schema.properties()).apply(changes);
          if (!changed.name().equals(name.last())) {
            throw call.lacks("way to rename a schema");
          }
          SchemaDefinition before =
              forSource(
                  new SchemaDefinition(
                      schema.comment(), schema.properties(), schema.storageRoot()));
          SchemaDefinition after =
              new SchemaDefinition(changed.comment(), changed.properties(), schema.storageRoot());
          if (!forSource(after).equals(before)) {
            schemas.alter(name, before, forSource(after));
          }
          call.notes().write(name, noteOf(after));
          return load(name);
        });
  }

  @Override
  public void drop(Name given, boolean cascade) {
    Name name = call.fold(given);
    Names.checkShape(ObjectKind.SCHEMA, name);
    call.requireContainer(name);
    if (!cascade) {
      requireNone(name, ObjectKind.SCHEMA, children(name));
      call.source()
          .tables()
          .ifPresent(tables -> requireNone(name, ObjectKind.TABLE, tables.names(name)));
      call.source()
          .views()
          .ifPresent(views -> requireNone(name, ObjectKind.VIEW, views.names(name)));
    } else {
      children(name).forEach(child -> drop(name.child(child), true));
    }
    // Some sources have a schema only for as long as it holds something.
    if (!schemas.nests() || schemas.exists(name)) {
      schemas.drop(name, cascade);
    }
    call.notes().erase(ObjectKind.SCHEMA, name);
  }

  /** Every schema below a catalog or a schema, found only as the stream is read. */
  Stream<Name> descendants(Name parent) {
    return children(parent).stream()
        .map(parent::child)
        .flatMap(schema -> Stream.concat(Stream.of(schema), descendants(schema)));
  }

  private List<String> children(Name parent) {
    return parent.size() == 2 || schemas.nests() ? schemas.names(parent) : List.of();
  }

  private void imply(Name name) {
    if (name.size() > 2 && !schemas.exists(name)) {
      imply(name.parent());
      call.changing(
          ObjectKind.SCHEMA,
          name,
          () -> {
            if (!schemas.exists(name)) {
              schemas.create(name, SchemaDefinition.empty());
            }
            return name;
          });
    }
  }

  private Optional<SchemaInfo> find(Name name) {
    Names.checkShape(ObjectKind.SCHEMA, name);
    return call.couldHold(name)
        ? schemas.find(name).map(found -> describe(name, found))
        : Optional.empty();
  }

  private SchemaInfo describe(Name name, Found<SchemaDefinition> found) {
    SchemaDefinition schema = found.definition();
    NoteBody note = call.notes().read(ObjectKind.SCHEMA, name);
    return new SchemaInfo(
        call.idOf(ObjectKind.SCHEMA, name),
        name,
        schemas.keepsComments() ? schema.comment() : note.comment(),
        schemas.keepsProperties() ? schema.properties() : note.properties(),
        schema.storageRoot(),
        call.auditOf(found));
  }

  private SchemaDefinition forSource(SchemaDefinition schema) {
    return new SchemaDefinition(
        schemas.keepsComments() ? schema.comment() : null,
        schemas.keepsProperties() ? schema.properties() : Map.of(),
        schema.storageRoot());
  }

  private NoteBody noteOf(SchemaDefinition schema) {
    return new NoteBody(
        ObjectKind.SCHEMA,
        schemas.keepsComments() ? null : schema.comment(),
        schemas.keepsProperties() ? Map.of() : schema.properties());
  }

  private static void requireNone(Name schema, ObjectKind kind, List<String> names) {
    if (!names.isEmpty()) {
      throw new NotEmptyException(
          ObjectKind.SCHEMA,
          "Schema %s is not empty: it holds the %s '%s'. Drop its contents first, or drop it with cascade or force."
              .formatted(schema.display(), kind.noun(), names.get(0)));
    }
  }
}
