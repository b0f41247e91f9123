package dev.tarn.api.handle;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.ViewChange;
import dev.tarn.api.type.Column;
import dev.tarn.api.view.Query;
import dev.tarn.api.view.Representation;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.Views;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The views of one catalog. */
public final class ViewCatalog {
  private final Views views;
  private final Name catalog;

  ViewCatalog(Views views, Name catalog) {
    this.views = views;
    this.catalog = catalog;
  }

  public ViewInfo createView(
      Identifier view,
      @Nullable String comment,
      List<Column> columns,
      List<Representation> representations,
      @Nullable String defaultCatalog,
      @Nullable String defaultSchema,
      Map<String, String> properties) {
    return views.create(
        view.in(catalog),
        new ViewDefinition(
            Query.of(columns, representations, defaultCatalog, defaultSchema),
            comment,
            properties));
  }

  public ViewInfo loadView(Identifier view) {
    return views.load(view.in(catalog));
  }

  public boolean viewExists(Identifier view) {
    return Tolerance.found(true, ObjectKind.VIEW, view.in(catalog), () -> loadView(view));
  }

  public List<Identifier> listViews(String schema) {
    return Page.all(
        page ->
            views.names(catalog.child(schema), page).map(view -> Identifier.create(schema, view)));
  }

  public ViewInfo alterView(Identifier view, ViewChange... changes) {
    return views.alter(view.in(catalog), List.of(changes));
  }

  /** Drops a view, and returns whether it was there. */
  public boolean dropView(Identifier view) {
    Name name = view.in(catalog);
    return Tolerance.found(true, ObjectKind.VIEW, name, () -> views.drop(name));
  }
}
