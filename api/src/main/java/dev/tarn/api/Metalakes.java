package dev.tarn.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Operations on metalakes. A disabled metalake can only be listed, loaded, enabled or dropped, and
 * nothing in it can be reached.
 */
public interface Metalakes {
  MetalakeInfo create(String name, @Nullable String comment, Map<String, String> properties);

  MetalakeInfo load(String name);

  Page<MetalakeInfo> list(PageRequest page);

  MetalakeInfo alter(String name, List<Change> changes);

  void setInUse(String name, boolean inUse);

  void drop(String name, DropMode mode);
}
