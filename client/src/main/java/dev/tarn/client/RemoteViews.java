package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import java.util.List;

/** Views on a server. */
final class RemoteViews extends RemoteMembers<ViewDefinition, ViewInfo, ViewChange>
    implements Views {
  RemoteViews(Transport transport) {
    super(transport, "views", ViewInfo.class);
  }

  @Override
  public List<ViewVersion> versions(Name name) {
    return resource.items(name, "versions", ViewVersion.class);
  }
}
