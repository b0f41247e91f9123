package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.TableChange;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.api.table.Tables;
import dev.tarn.core.definitions.Alterations;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.files.Folders;
import dev.tarn.core.format.Alteration;
import dev.tarn.core.format.Draft;
import dev.tarn.core.format.Formats;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.Removal;
import dev.tarn.core.format.TableFormat;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.UUID;
import java.util.function.BiFunction;

/** Tables that Tarn's store holds. */
public final class NativeTables implements Tables {
  private final Workspace workspace;
  private final Formats formats;
  private final Folders folders;
  private final TableRefresher refresher;
  private final TableWriter writer;

  public NativeTables(
      Workspace workspace,
      Formats formats,
      Folders folders,
      TableRefresher refresher,
      TableWriter writer) {
    this.workspace = workspace;
    this.formats = formats;
    this.folders = folders;
    this.refresher = refresher;
    this.writer = writer;
  }

  @Override
  public TableInfo create(Name name, TableDefinition definition) {
    return add(name, definition, formats.table(definition.format())::create);
  }

  @Override
  public TableInfo register(Name name, TableDefinition definition) {
    if (definition.location() == null) {
      throw new InvalidArgumentException(
          "The external table " + name.display() + " needs a location.");
    }
    TableFormat format = formats.table(definition.format());
    return add(
        name, definition, (declared, location) -> Draft.of(format.register(declared, location)));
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
    return tree.page(tree.schema(schema), ObjectKind.TABLE, page, this::listed);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    Tree tree = workspace.tree();
    return tree.names(tree.schema(schema), ObjectKind.TABLE, null, page);
  }

  @Override
  public TableInfo alter(Name name, List<? extends TableChange> changes) {
    // A missing table is reported before a missing schema to move it to.
    workspace.tree().member(ObjectKind.TABLE, name);
    Name target = Names.after(name, changes);
    return writer
        .write(
            List.of(name, target),
            () -> {
              Node table =
                  refresher.currentIfReadable(workspace.tree().member(ObjectKind.TABLE, name));
              if (!target.equals(name)) {
                workspace.tree().requireFree(ObjectKind.TABLE, target);
              }
              return TablePlan.changing(
                  folders, table, target, draft(table.body(TableBody.class), changes));
            })
        .asTable();
  }

  @Override
  public void drop(Name name) {
    remove(name, Removal.DROP);
  }

  @Override
  public void purge(Name name) {
    remove(name, Removal.PURGE);
  }

  private TableInfo add(
      Name name, TableDefinition definition, BiFunction<TableDefinition, Location, Draft> drafter) {
    return writer
        .write(
            List.of(name),
            () -> {
              Node schema = workspace.tree().requireFree(ObjectKind.TABLE, name);
              String chosen = definition.location();
              Placement placement =
                  chosen == null
                      ? folders.placeTable(schema)
                      : new Placement(UUID.randomUUID(), Location.parse(chosen));
              Draft draft =
                  drafter.apply(
                      definition.withLocation(placement.folder().toString()), placement.folder());

              return TablePlan.creating(folders, placement.id(), chosen == null, name, draft);
            })
        .asTable();
  }

  /** A rename alone leaves the files be, and so works even if they are gone. */
  private Draft draft(TableBody table, List<? extends TableChange> changes) {
    TableDefinition before = table.state().definition();
    Alteration alteration = Alterations.of(before, changes);
    return alteration.changes().isEmpty() && alteration.result().equals(before)
        ? Draft.of(table.state())
        : formats.table(table.variant()).alter(table.state(), alteration, table.location());
  }

  private void remove(Name name, Removal removal) {
    workspace.edit(
        edit -> {
          Node table = edit.tree().member(ObjectKind.TABLE, name);
          TableBody body = table.body(TableBody.class);
          if (removal == Removal.PURGE
              && !body.managed()
              && formats.table(body.variant()).files(body.state()).isEmpty()) {
            throw new UnsupportedException(
                table.title()
                    + " is external, so Tarn does not delete its files. Drop it without purge.");
          }
          return edit.drop(edit.note(table, body.withRemoval(removal)));
        });
  }

  /** A page has thousands of tables, and each look at an object store takes a few requests. */
  private TableInfo listed(Node table) {
    return table.body(TableBody.class).location().isLocal() ? current(table) : table.asTable();
  }

  private TableInfo current(Node table) {
    return refresher.currentIfReadable(table).asTable();
  }
}
