package dev.tarn.api.model;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A model.
 *
 * @param nextVersion the number that its next version gets. Numbers are never reused.
 * @param location the URL of the folder under which its hosted versions lie
 */
public record ModelInfo(
    UUID id,
    Name name,
    @Nullable String comment,
    Map<String, String> properties,
    int nextVersion,
    String location,
    Audit audit)
    implements ObjectInfo {
  public ModelInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
