package dev.tarn.json;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Object ids as text. */
public final class Ids {
  private static final Pattern CANONICAL =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private Ids() {}

  public static UUID parse(String text) {
    return tryParse(text)
        .orElseThrow(
            () -> new InvalidArgumentException("'" + text + "' is not an id. An id is a UUID."));
  }

  public static Optional<UUID> tryParse(String text) {
    return CANONICAL.matcher(text).matches()
        ? Optional.of(UUID.fromString(text))
        : Optional.empty();
  }
}
