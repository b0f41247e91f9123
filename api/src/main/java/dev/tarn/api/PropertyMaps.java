package dev.tarn.api;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Copies of property maps, as the API's records keep them. */
public final class PropertyMaps {
  private PropertyMaps() {}

  /** An unmodifiable copy in the order of its keys, so that output is the same every time. */
  public static Map<String, String> copyOf(Map<String, String> properties) {
    if (properties.isEmpty()) {
      return Map.of();
    }
    Map<String, String> sorted = new TreeMap<>();
    properties.forEach(
        (key, value) -> {
          if (key == null || value == null) {
            throw new InvalidArgumentException("Property '" + key + "' needs a name and a value.");
          }
          sorted.put(key, value);
        });
    return Collections.unmodifiableMap(sorted);
  }
}
