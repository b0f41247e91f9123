package dev.tarn.core.tables;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InUseException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.table.TableDefinition;
import dev.tarn.api.table.TableInfo;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.TableState;
import dev.tarn.core.objects.Caller;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.Entry;
import dev.tarn.core.store.body.Body;
import dev.tarn.core.store.body.TableBody;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Tables that have an id and a folder but do not exist yet. They hold no name, so any number may be
 * staged under one, and only whoever staged one can use it.
 */
public final class StagedTables {
  private final Workspace workspace;

  public StagedTables(Workspace workspace) {
    this.workspace = workspace;
  }

  /** A table that the caller has staged, and not yet created. */
  public Optional<TableInfo> find(UUID id) {
    return node(id).map(Node::asTable);
  }

  Optional<Node> node(UUID id) {
    return workspace
        .store()
        .get(id)
        .map(workspace.tree()::nodeOf)
        .filter(StagedTables::isWaiting)
        .map(staged -> requireOwn(workspace.tree(), staged));
  }

  void add(Name name, String format, Placement placement, List<String> claims) {
    TableDefinition definition =
        TableDefinition.of(format, List.of()).withLocation(placement.folder().toString());
    Body body = new TableBody(TableState.declared(definition), true, claims, null);
    workspace.edit(
        edit -> edit.stage(placement.id(), edit.tree().schema(name.parent()), name.last(), body));
  }

  /** Gives up the record of staging, in the transaction that creates the planned table. */
  void redeem(Edit edit, TablePlan plan) {
    Location location = plan.body().location();
    Node staged =
        Stream.concat(
                edit.store().get(plan.id()).stream(),
                edit.store().overlapping(Location.parse(plan.body().claims().get(0))).stream())
            .map(edit.tree()::nodeOf)
            .filter(
                node ->
                    node.isPresent()
                        && node.entry().body() instanceof TableBody table
                        && table.managed() == plan.body().managed()
                        && table.location().equals(location))
            .findFirst()
            .orElseThrow(
                () ->
                    new NotFoundException(
                        ObjectKind.TABLE,
                        null,
                        "No table is staged at %s. Stage %s first, and create it at the location that you are given."
                            .formatted(location, plan.name().display())));
    if (!isWaiting(staged)) {
      throw new InUseException(
          ObjectKind.TABLE,
          "The table staged at %s has already been created. Stage another.".formatted(location));
    }
    if (!requireOwn(edit.tree(), staged).id().equals(plan.id())) {
      throw new InvalidArgumentException(
          "The table staged at %s has the id %s, but %s gives %s."
              .formatted(location, staged.id(), plan.name().display(), plan.id()));
    }
    edit.erase(staged.entry());
  }

  private static boolean isWaiting(Node node) {
    return node.entry().state() == Entry.State.STAGED && node.isPresent();
  }

  private Node requireOwn(Tree tree, Node staged) {
    Caller caller = workspace.caller();
    if (!staged.entry().audit().createdBy().equals(caller.user())
        || !Objects.equals(staged.entry().creator(), caller.idAt(tree, staged))) {
      throw new ForbiddenException(
          "The table with the id %s was staged by another user. Stage one of your own."
              .formatted(staged.id()));
    }
    staged.upwards().skip(1).forEach(Tree::inUse);
    return staged;
  }
}
