package dev.tarn.core;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import java.util.List;

/** What holds for views whatever their provider. */
final class ViewRules extends MemberRules<ViewDefinition, ViewInfo, ViewChange> implements Views {
  ViewRules(Router router) {
    super(router, ObjectKind.VIEW);
  }

  @Override
  Views provided(Name within) {
    return router.views(within);
  }

  @Override
  void check(Name name, ViewDefinition definition) {
    router.places().requireIn(name, definition.properties(), List::of);
    Columns.check(definition);
  }

  @Override
  public List<ViewVersion> versions(Name name) {
    return provided(seen(name)).versions(name);
  }
}
