package dev.tarn.client;

import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.ViewChange;
import dev.tarn.api.view.ViewDefinition;
import dev.tarn.api.view.ViewInfo;
import dev.tarn.api.view.ViewVersion;
import dev.tarn.api.view.Views;
import java.util.List;
import java.util.Map;

/** Views on a server. */
record RemoteViews(Resource<ViewInfo> resource) implements Views {
  @Override
  public ViewInfo create(Name name, ViewDefinition definition) {
    return resource.change(name, "create", definition);
  }

  @Override
  public ViewInfo load(Name name) {
    return resource.load(name);
  }

  @Override
  public List<ViewVersion> versions(Name name) {
    return resource.items(name, "versions", ViewVersion.class);
  }

  @Override
  public Page<ViewInfo> list(Name schema, PageRequest page) {
    return resource.list(schema, page);
  }

  @Override
  public Page<String> names(Name schema, PageRequest page) {
    return resource.names(schema, page);
  }

  @Override
  public ViewInfo alter(Name name, List<? extends ViewChange> changes) {
    return resource.alter(name, changes);
  }

  @Override
  public void drop(Name name) {
    resource.run(name, "drop", Map.of());
  }
}
