package dev.tarn.json;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.UUID;
import java.util.regex.Pattern;

/** Object ids as text. */
public final class Ids {
  private static final Pattern CANONICAL =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private Ids() {}

  public static UUID parse(String text) {
    if (!CANONICAL.matcher(text).matches()) {
      throw new InvalidArgumentException("'" + text + "' is not an id. An id is a UUID.");
    }
    return UUID.fromString(text);
  }
}
