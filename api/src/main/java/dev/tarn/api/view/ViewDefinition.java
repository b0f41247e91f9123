package dev.tarn.api.view;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.PropertyMaps;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A view in terms that no protocol owns. */
public record ViewDefinition(
    Query query, @Nullable String comment, Map<String, String> properties) {
  public ViewDefinition {
    requireNonNull(query, "query");
    properties = PropertyMaps.copyOf(properties);
  }
}
