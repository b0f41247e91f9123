package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A metalake. */
public record MetalakeBody(@Nullable String comment, Map<String, String> properties, boolean inUse)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.METALAKE;
  }
}
