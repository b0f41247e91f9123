package dev.tarn.core.views;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.spi.Document;
import dev.tarn.core.definitions.Columns;
import dev.tarn.core.files.Folders;
import dev.tarn.core.format.Placement;
import dev.tarn.core.format.ViewFormat;
import dev.tarn.core.format.ViewState;
import dev.tarn.core.objects.NameLocks;
import dev.tarn.core.objects.Node;
import dev.tarn.core.objects.Workspace;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.store.body.ViewBody;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The views that Tarn's store holds, in one format's terms. */
public record NativeViewDocuments(
    Workspace workspace, ViewFormat format, Folders folders, NameLocks locks)
    implements ViewDocuments {
  @Override
  public Document load(Name name) {
    Node view = workspace.tree().member(ObjectKind.VIEW, name);
    return format.document(view.body(ViewBody.class).state(), placementOf(view));
  }

  @Override
  public Document create(Name name, String request) {
    return add(name, placement -> format.create(request, placement));
  }

  @Override
  public Document register(Name name, String file) {
    return add(name, placement -> format.register(file));
  }

  @Override
  public Document commit(Name name, String request) {
    return holding(
        name,
        () -> {
          Node view = workspace.tree().member(ObjectKind.VIEW, name);
          ViewBody body = view.body(ViewBody.class);
          ViewState state = format.commit(body.state(), request, placementOf(view));
          Document document = write(state, placementOf(view));
          workspace.edit(
              edit ->
                  edit.alter(
                      edit.tree().unchanged(view),
                      name.last(),
                      NativeViews.changed(edit, view, state)));
          return document;
        });
  }

  private Document add(Name name, Function<Placement, ViewState> describe) {
    return holding(
        name,
        () -> {
          workspace.tree().requireFree(ObjectKind.VIEW, name);
          Placement placement = folders.placeView();
          ViewState state = describe.apply(placement);
          Document document = write(state, placement);
          workspace.edit(edit -> NativeViews.add(edit, name, placement, state));
          return document;
        });
  }

  private Document write(ViewState state, Placement placement) {
    Columns.check(state.definition());
    return format.document(state, placement);
  }

  private Document holding(Name name, Supplier<Document> work) {
    return locks.holding(List.of(workspace.tree().slotOf(ObjectKind.VIEW, name)), work);
  }

  private static Placement placementOf(Node view) {
    return new Placement(view.id(), Location.parse(view.body(ViewBody.class).folder()));
  }
}
