package dev.tarn.core.views;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.ViewChange;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import dev.tarn.core.definitions.Alterations;
import dev.tarn.core.definitions.Names;
import dev.tarn.core.files.Folders;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.ViewState;
import dev.tarn.core.objects.Edit;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Tree;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.store.body.ViewBody;
import java.util.List;
import java.util.Optional;

/** Views that Tarn's store holds. */
public record NativeViews(Workspace workspace, Folders folders) implements Views {
  @Override
  public ViewInfo create(Name name, ViewDefinition definition) {
    Placement placement = folders.placeView();
    ViewDefinition view =
        new ViewDefinition(
            homed(definition.query(), name), definition.comment(), definition.properties());
    ViewState.history(view.properties());
    return describe(
        workspace.edit(edit -> add(edit, name, placement, ViewState.first(view, edit.now()))));
  }

  @Override
  public ViewInfo load(Name name) {
    return describe(workspace.tree().member(ObjectKind.VIEW, name));
  }

  @Override
  public List<ViewVersion> versions(Name name) {
    return workspace.tree().member(ObjectKind.VIEW, name).body(ViewBody.class).state().versions();
  }

  @Override
  public Page<ViewInfo> list(Name schema, PageRequest page) {
    Tree tree = workspace.tree();
    return tree.page(tree.schema(schema), ObjectKind.VIEW, page, NativeViews::describe);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    Tree tree = workspace.tree();
    return tree.names(tree.schema(schema), ObjectKind.VIEW, null, page);
  }

  @Override
  public ViewInfo alter(Name name, List<? extends ViewChange> changes) {
    Name target = Names.after(name, changes);
    return workspace.edit(
        edit -> {
          Node view = edit.tree().member(ObjectKind.VIEW, name);
          ViewBody body = view.body(ViewBody.class);
          ViewDefinition next =
              Alterations.of(body.state().definition(), changes, query -> homed(query, target));
          ViewState state = body.state().with(next, edit.now());
          // Saving a view as it is can only mean that the caller answers for its query.
          boolean savedAgain =
              next.equals(body.state().definition())
                  && changes.stream().anyMatch(ViewChange.ReplaceView.class::isInstance)
                  && target.equals(name);
          return describe(
              edit.alter(
                  view,
                  edit.tree().schema(target.parent()),
                  target.last(),
                  savedAgain
                      ? new ViewBody(state, body.folder(), edit.author(view))
                      : changed(edit, view, state)));
        });
  }

  @Override
  public void drop(Name name) {
    workspace.edit(edit -> edit.drop(edit.tree().member(ObjectKind.VIEW, name)));
  }

  static Node add(Edit edit, Name name, Placement placement, ViewState state) {
    Node schema = edit.tree().schema(name.parent());
    return edit.create(
        placement.id(),
        schema,
        name.last(),
        new ViewBody(state, placement.folder().toString(), edit.author(schema)));
  }

  /**
   * Whoever changes what a view selects becomes its author. A comment or a name is no such change.
   */
  static ViewBody changed(Edit edit, Node view, ViewState state) {
    ViewBody body = view.body(ViewBody.class);
    boolean same = meaning(body.state()).equals(meaning(state));
    return new ViewBody(state, body.folder(), same ? body.author() : edit.author(view));
  }

  private static List<Object> meaning(ViewState state) {
    Query query = state.definition().query();
    return List.of(
        query.representations(),
        query.columns().stream().map(Column::name).toList(),
        Optional.ofNullable(query.defaultCatalog()),
        query.defaultSchema());
  }

  /** The default schema is settled now, so that moving the view does not change what it selects. */
  private static Query homed(Query query, Name view) {
    return query.defaultSchema().isEmpty()
        ? query.withDefaults(query.defaultCatalog(), view.parts().subList(2, view.size() - 1))
        : query;
  }

  private static ViewInfo describe(Node node) {
    ViewState state = node.body(ViewBody.class).state();
    return new ViewInfo(
        node.id(), node.name(), state.definition(), state.current(), node.entry().audit());
  }
}
