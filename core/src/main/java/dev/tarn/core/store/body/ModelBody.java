package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A model, whose versions are its children.
 *
 * @param aliases for each, the name of a version
 */
public record ModelBody(
    @Nullable String comment,
    Map<String, String> properties,
    int nextVersion,
    Map<String, String> aliases,
    String folder)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.MODEL;
  }
}
