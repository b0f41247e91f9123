package dev.tarn.api.model;

import dev.tarn.api.Audit;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectInfo;
import dev.tarn.api.PropertyMaps;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A version of a model.
 *
 * @param name the model's name, and the version's number
 * @param location the URL of the folder that Tarn keeps for it, if it is hosted
 */
public record ModelVersion(
    UUID id,
    Name name,
    Map<String, String> uris,
    List<String> aliases,
    @Nullable String comment,
    Map<String, String> properties,
    @Nullable String location,
    boolean ready,
    Audit audit)
    implements ObjectInfo {
  public ModelVersion {
    uris = PropertyMaps.copyOf(uris);
    aliases = List.copyOf(aliases);
    properties = PropertyMaps.copyOf(properties);
  }

  public int number() {
    return Integer.parseInt(name.last());
  }

  /** The URI that has no name, or else the first. */
  public String uri() {
    return uris.getOrDefault(VersionDefinition.UNNAMED, uris.values().iterator().next());
  }
}
