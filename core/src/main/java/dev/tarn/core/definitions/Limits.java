package dev.tarn.core.definitions;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Bounds on what one object may hold, so that none can grow until it cannot be loaded. */
public final class Limits {
  private static final int MAX_COMMENT = 65_536;
  private static final int MAX_PROPERTIES_TEXT = 4 << 20;

  private Limits() {}

  public static void check(@Nullable String comment, Map<String, String> properties) {
    if (comment != null && comment.length() > MAX_COMMENT) {
      throw new InvalidArgumentException(
          "A comment may have at most " + MAX_COMMENT + " characters.");
    }
    long text = 0;
    for (Map.Entry<String, String> property : properties.entrySet()) {
      if (property.getKey().isBlank()) {
        throw new InvalidArgumentException("A property's name must not be blank.");
      }
      text += property.getKey().length() + property.getValue().length();
    }
    if (text > MAX_PROPERTIES_TEXT) {
      throw new InvalidArgumentException(
          "An object's properties may have at most " + MAX_PROPERTIES_TEXT + " characters in all.");
    }
  }
}
