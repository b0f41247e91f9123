package dev.tarn.core.store.body;

import dev.tarn.api.ObjectKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A fileset, with the URLs of its folders by name. */
public record FilesetBody(
    boolean managed,
    Map<String, String> locations,
    List<String> claims,
    @Nullable String comment,
    Map<String, String> properties)
    implements Body {
  @Override
  public ObjectKind kind() {
    return ObjectKind.FILESET;
  }
}
