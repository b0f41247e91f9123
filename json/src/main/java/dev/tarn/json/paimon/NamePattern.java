package dev.tarn.json.paimon;

import dev.tarn.api.PageRequest;
import dev.tarn.api.error.InvalidArgumentException;
import org.jspecify.annotations.Nullable;

/**
 * The patterns of Paimon's lists: a whole name, or a prefix and {@code %}. An underscore is itself.
 */
public record NamePattern(String prefix, boolean open) {
  /** Reads a pattern in which a backslash escapes; none at all matches everything. */
  public static NamePattern parse(@Nullable String text) {
    if (text == null || text.isEmpty()) {
      return new NamePattern("", true);
    }
    StringBuilder prefix = new StringBuilder();
    boolean open = false;
    boolean escaped = false;
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next == '%' && !escaped) {
        open = true;
      } else if (open) {
        throw new InvalidArgumentException(
            "The pattern '%s' may have a %% only at its end.".formatted(text));
      } else if (next == '\\' && !escaped) {
        escaped = true;
      } else {
        prefix.append(next);
        escaped = false;
      }
    }
    return new NamePattern(prefix.toString(), open);
  }

  public boolean matches(String name) {
    return open ? name.startsWith(prefix) : name.equals(prefix);
  }

  /** Whether this name and all that sort after it are past matching. */
  public boolean isPast(String name) {
    return !name.startsWith(prefix) && PageRequest.ORDER.compare(name, prefix) > 0;
  }
}
