package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A schema. */
public record SchemaBody(
    @Nullable String comment, Map<String, String> properties, @Nullable String storageRoot)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.SCHEMA;
  }
}
