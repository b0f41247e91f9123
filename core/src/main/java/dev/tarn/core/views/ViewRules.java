package dev.tarn.core.views;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import dev.tarn.core.definitions.Columns;
import dev.tarn.core.members.ProvidedMemberRules;
import java.util.List;

/** What holds for views whatever their provider. */
public final class ViewRules extends ProvidedMemberRules<ViewDefinition, ViewInfo, ViewChange>
    implements Views {

  public ViewRules(Parts parts) {
    super(parts, ObjectKind.VIEW);
  }

  @Override
  protected Views provided(Name within) {
    return providers.of(within).views();
  }

  @Override
  protected void check(Name name, ViewDefinition definition) {
    locationGuard.requireIn(name, definition.properties(), List::of);
    Columns.check(definition);
  }

  @Override
  public List<ViewVersion> versions(Name name) {
    return provided(seen(name)).versions(name);
  }
}
