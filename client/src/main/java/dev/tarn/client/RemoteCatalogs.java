package dev.tarn.client;

import dev.tarn.api.CatalogDefinition;
import dev.tarn.api.CatalogInfo;
import dev.tarn.api.Catalogs;
import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import java.util.List;
import java.util.Map;

/** Catalogs on a server. */
record RemoteCatalogs(Resource<CatalogInfo> resource) implements Catalogs {
  @Override
  public CatalogInfo create(Name name, CatalogDefinition definition) {
    return resource.change(name, "create", definition);
  }

  @Override
  public void test(Name name, CatalogDefinition definition) {
    resource.run(name, "test", definition);
  }

  @Override
  public CatalogInfo load(Name name) {
    return resource.load(name);
  }

  @Override
  public Page<CatalogInfo> list(String metalake, PageRequest page) {
    return resource.list(Name.of(metalake), page);
  }

  @Override
  public CatalogInfo alter(Name name, List<Change> changes) {
    return resource.alter(name, changes);
  }

  @Override
  public void setInUse(Name name, boolean inUse) {
    resource.run(name, "use", Map.of("inUse", inUse));
  }

  @Override
  public void drop(Name name, DropMode mode) {
    resource.run(name, "drop", Map.of("mode", mode));
  }
}
