package dev.tarn.core.store.body;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.ObjectKind;
import dev.tarn.storage.Location;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An external location. It claims nothing, since it is there for others to lie in. */
public record ExternalLocationBody(
    @Nullable String comment, Map<String, String> properties, String url, @Nullable UUID credential)
    implements Body {
  /** The reference that all external locations in one bucket, or on this machine, share. */
  public static UUID neighbourhood(Location location) {
    return UUID.nameUUIDFromBytes(location.root().key().getBytes(UTF_8));
  }

  public Location location() {
    return Location.parse(url);
  }

  @Override
  public ObjectKind kind() {
    return ObjectKind.EXTERNAL_LOCATION;
  }

  @Override
  public Set<UUID> references() {
    UUID neighbourhood = neighbourhood(location());
    return credential == null ? Set.of(neighbourhood) : Set.of(neighbourhood, credential);
  }
}
