package dev.tarn.client;

import dev.tarn.api.Change;
import dev.tarn.api.DropMode;
import dev.tarn.api.MetalakeInfo;
import dev.tarn.api.Metalakes;
import dev.tarn.api.Name;
import dev.tarn.api.Page;
import dev.tarn.api.PageRequest;
import dev.tarn.api.PropertyMaps;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Metalakes on a server. */
record RemoteMetalakes(Resource<MetalakeInfo> resource) implements Metalakes {
  @Override
  public MetalakeInfo create(
      String name, @Nullable String comment, Map<String, String> properties) {
    return resource.change(
        Name.of(name), "create", new Definition(comment, PropertyMaps.copyOf(properties)));
  }

  @Override
  public MetalakeInfo load(String name) {
    return resource.load(Name.of(name));
  }

  @Override
  public Page<MetalakeInfo> list(PageRequest page) {
    return resource.list(null, page);
  }

  @Override
  public MetalakeInfo alter(String name, List<Change> changes) {
    return resource.alter(Name.of(name), changes);
  }

  @Override
  public void setInUse(String name, boolean inUse) {
    resource.run(Name.of(name), "use", Map.of("inUse", inUse));
  }

  @Override
  public void drop(String name, DropMode mode) {
    resource.run(Name.of(name), "drop", Map.of("mode", mode));
  }

  private record Definition(@Nullable String comment, Map<String, String> properties) {}
}
