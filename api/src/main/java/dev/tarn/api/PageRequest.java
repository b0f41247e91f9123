package dev.tarn.api;

import dev.tarn.api.error.InvalidArgumentException;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a list to return. Lists are in the order of their names' code points, and a page
 * starts after a name, so that objects that come and go meanwhile never shift it.
 *
 * @param after the last name already seen, or null to start at the beginning
 * @param size the most items wanted; no page holds more than {@link #MAX_SIZE}
 */
public record PageRequest(@Nullable String after, int size) {
  public static final int MAX_SIZE = 10_000;

  /** The order of names in lists. A string's own order differs beyond the basic plane. */
  public static final Comparator<String> ORDER =
      Comparator.comparing(name -> name.codePoints().toArray(), Arrays::compare);

  public PageRequest {
    if (size < 1) {
      throw new InvalidArgumentException("A page size must be at least 1, not " + size + ".");
    }
    size = Math.min(size, MAX_SIZE);
  }
}
