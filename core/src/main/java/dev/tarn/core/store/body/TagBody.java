package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tag. */
public record TagBody(@Nullable String comment, Map<String, String> properties) implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.TAG;
  }
}
