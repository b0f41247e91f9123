package dev.tarn.api.policy;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A policy to create. */
public record PolicyDefinition(
    PolicyContent content,
    boolean enabled,
    @Nullable String comment,
    Map<String, String> properties) {
  public PolicyDefinition {
    requireNonNull(content, "content");
    properties = PropertyMaps.copyOf(properties);
  }

  public static PolicyDefinition of(PolicyContent content) {
    return new PolicyDefinition(content, true, null, Map.of());
  }
}
