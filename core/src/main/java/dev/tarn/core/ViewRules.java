package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import java.util.List;

/** What holds for views whatever their provider. */
record ViewRules(Router router) implements Views {
  @Override
  public ViewInfo create(Name name, ViewDefinition definition) {
    Columns.check(definition);
    return of(name).create(name, definition);
  }

  @Override
  public ViewInfo load(Name name) {
    return of(name).load(name);
  }

  @Override
  public List<ViewVersion> versions(Name name) {
    return of(name).versions(name);
  }

  @Override
  public Page<ViewInfo> list(Name schema, PageRequest page) {
    return router.views(schema).list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return router.views(schema).names(schema, page);
  }

  @Override
  public ViewInfo alter(Name name, List<? extends ViewChange> changes) {
    return of(name).alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    of(name).drop(name);
  }

  private Views of(Name view) {
    Names.checkShape(ObjectKind.VIEW, view);
    return router.views(view);
  }
}
