package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A version of a model, with a folder if it is hosted. */
public record VersionBody(
    Map<String, String> uris,
    @Nullable String comment,
    Map<String, String> properties,
    @Nullable String folder,
    List<String> claims,
    boolean ready)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.MODEL_VERSION;
  }

  @Override
  public boolean managed() {
    return folder != null;
  }
}
