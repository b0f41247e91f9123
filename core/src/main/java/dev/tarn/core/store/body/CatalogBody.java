package dev.tarn.core.store.body;

import dev.tarn.api.CatalogType;
import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A catalog; {@code secrets} are the properties that are never shown or logged. */
public record CatalogBody(
    CatalogType type,
    String provider,
    @Nullable String comment,
    Map<String, String> properties,
    Map<String, String> secrets,
    @Nullable String storageRoot,
    boolean inUse)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.CATALOG;
  }

  public CatalogBody withInUse(boolean inUse) {
    return new CatalogBody(type, provider, comment, properties, secrets, storageRoot, inUse);
  }

  @Override
  public CatalogBody withSecrets(Map<String, String> secrets) {
    return new CatalogBody(type, provider, comment, properties, secrets, storageRoot, inUse);
  }
}
