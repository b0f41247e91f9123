package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.format.TableState;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.Body;
import dev.tarn.core.store.Slot;
import java.util.UUID;
import java.util.function.Function;

/** Tables that Tarn's store holds. */
final class NativeTables implements Tables {
  private final Workspace workspace;
  private final TableFiles files;

  NativeTables(Workspace workspace, TableFiles files) {
    this.workspace = workspace;
    this.files = files;
  }

  @Override
  public TableInfo create(Name name, TableDefinition definition) {
    return describe(adding(name, definition, this::reserveAndWrite));
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    if (definition.location() == null) {
      throw new InvalidArgumentException(
          "The external table " + name.display() + " needs a location.");
    }
    return describe(
        adding(
            name,
            definition,
            draft -> {
              Body body =
                  draft
                      .body()
                      .withState(draft.format().register(draft.declared(), draft.location()));
              return workspace.edit(
                  edit ->
                      edit.create(
                          draft.id(), edit.tree().schema(name.parent()), name.last(), body));
            }));
  }

  @Override
  public TableInfo load(Name name) {
    return current(workspace.tree().member(ObjectKind.TABLE, name));
  }

  @Override
  public TableInfo loadById(UUID id) {
    return current(workspace.tree().byId(ObjectKind.TABLE, id));
  }

  @Override
  public Page<TableInfo> list(Name schema, PageRequest page) {
    Tree tree = workspace.tree();
    return tree.page(tree.schema(schema), ObjectKind.TABLE, page, this::current);
  }

  @Override
  public void drop(Name name) {
    workspace.edit(edit -> edit.drop(edit.tree().member(ObjectKind.TABLE, name)));
  }

  /** A table that is about to be added, with its place settled. */
  private record Draft(UUID id, Name name, TableFormat format, Location location, Body.Table body) {
    TableDefinition declared() {
      return body.state().definition();
    }
  }

  private Node adding(Name name, TableDefinition definition, Function<Draft, Node> add) {
    TableFormat format = files.format(definition.format());
    Node schema = workspace.tree().schema(name.parent());
    UUID id = UUID.randomUUID();
    String chosen = definition.location();
    Location location =
        chosen == null ? files.folders().managed(schema, id) : Location.parse(chosen);
    TableState declared = TableState.declared(definition.withLocation(location.toString()));
    Body.Table body = new Body.Table(declared, chosen == null, files.folders().claims(location));
    return files
        .locks()
        .holding(
            Slot.of(schema.id(), ObjectKind.TABLE, name.last()),
            () -> {
              // The transaction checks this too. Here it spares reading files for a hopeless
              // request.
              workspace.tree().requireFree(schema, ObjectKind.TABLE, name.last());
              return add.apply(new Draft(id, name, format, location, body));
            });
  }

  /**
   * Once the files are written the table exists for anyone who reads them, so the name and the
   * location are secured first. {@link TableFiles#recover} settles whatever is cut short here.
   */
  private Node reserveAndWrite(Draft draft) {
    Name name = draft.name();
    Node reserved =
        workspace.edit(
            edit ->
                edit.reserve(
                    draft.id(), edit.tree().schema(name.parent()), name.last(), draft.body()));
    TableState written;
    try {
      written = draft.format().create(draft.declared(), draft.location());
    } catch (RuntimeException refusal) {
      try {
        workspace.edit(edit -> edit.erase(reserved.entry()));
      } catch (TarnException e) {
        refusal.addSuppressed(e);
      }
      throw refusal;
    }
    try {
      return workspace.edit(
          edit ->
              edit.activate(edit.tree().nodeOf(reserved.entry()), draft.body().withState(written)));
    } catch (StorageException | UnavailableException e) {
      throw new OutcomeUnknownException(
          "The files of %s are written, and it will appear once the store works again: %s"
              .formatted(name.display(), e.getMessage()),
          e);
    }
  }

  private TableInfo current(Node table) {
    return describe(files.current(table));
  }

  private static TableInfo describe(Node node) {
    Body.Table body = node.body(Body.Table.class);
    return new TableInfo(
        node.id(), node.name(), body.state().definition(), body.managed(), node.entry().audit());
  }
}
