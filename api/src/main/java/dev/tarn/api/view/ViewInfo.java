package dev.tarn.api.view;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A view.
 *
 * @param version the number of the version that {@code definition} has
 */
public record ViewInfo(UUID id, Name name, ViewDefinition definition, int version, Audit audit)
    implements ObjectInfo {
  public Query query() {
    return definition.query();
  }

  @Override
  public @Nullable String comment() {
    return definition.comment();
  }

  @Override
  public Map<String, String> properties() {
    return definition.properties();
  }
}
