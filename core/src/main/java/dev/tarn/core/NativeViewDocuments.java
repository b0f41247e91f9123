package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.spi.Document;
import dev.tarn.core.format.Plot;
import dev.tarn.core.format.ViewFormat;
import dev.tarn.core.format.ViewState;
import dev.tarn.core.provider.ViewDocuments;
import dev.tarn.core.storage.Location;
import dev.tarn.core.store.Body;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The views that Tarn's store holds, in one format's terms. */
record NativeViewDocuments(Workspace workspace, Estate estate, ViewFormat format)
    implements ViewDocuments {
  @Override
  public Document load(Name name) {
    Node view = workspace.tree().member(ObjectKind.VIEW, name);
    return format.document(view.body(Body.View.class).state(), plotOf(view));
  }

  @Override
  public Document create(Name name, String request) {
    return add(name, plot -> format.create(request, plot));
  }

  @Override
  public Document register(Name name, String file) {
    return add(name, plot -> format.register(file));
  }

  @Override
  public Document commit(Name name, String request) {
    return holding(
        name,
        () -> {
          Node view = workspace.tree().member(ObjectKind.VIEW, name);
          Body.View body = view.body(Body.View.class);
          ViewState state = format.commit(body.state(), request, plotOf(view));
          Document document = write(state, plotOf(view));
          workspace.edit(
              edit ->
                  edit.alter(
                      edit.tree().unchanged(view),
                      name.last(),
                      new Body.View(state, body.folder())));
          return document;
        });
  }

  private Document add(Name name, Function<Plot, ViewState> describe) {
    return holding(
        name,
        () -> {
          workspace.tree().requireFree(ObjectKind.VIEW, name);
          Plot plot = estate.folders().viewPlot();
          ViewState state = describe.apply(plot);
          Document document = write(state, plot);
          workspace.edit(edit -> NativeViews.add(edit, name, plot, state));
          return document;
        });
  }

  private Document write(ViewState state, Plot plot) {
    Columns.check(state.definition());
    return format.document(state, plot);
  }

  private Document holding(Name name, Supplier<Document> work) {
    return estate.locks().holding(List.of(workspace.tree().slotOf(ObjectKind.VIEW, name)), work);
  }

  private static Plot plotOf(Node view) {
    return new Plot(view.id(), Location.parse(view.body(Body.View.class).folder()));
  }
}
