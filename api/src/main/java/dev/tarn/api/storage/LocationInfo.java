package dev.tarn.api.storage;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An external location.
 *
 * @param credential null if it has none, or that was dropped
 */
public record LocationInfo(
    UUID id,
    Name name,
    @Nullable String comment,
    Map<String, String> properties,
    String url,
    @Nullable String credential,
    @Nullable UUID credentialId,
    Audit audit)
    implements ObjectInfo {
  public LocationInfo {
    properties = PropertyMaps.copyOf(properties);
  }
}
