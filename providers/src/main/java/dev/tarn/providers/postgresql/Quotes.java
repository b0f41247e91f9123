package dev.tarn.providers.postgresql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.Name;
import dev.tarn.api.error.InvalidArgumentException;
import org.jspecify.annotations.Nullable;

/** Names and texts in PostgreSQL's SQL. */
final class Quotes {
  private static final int MAX_NAME_BYTES = 63;

  private Quotes() {}

  static String name(String name) {
    if (name.getBytes(UTF_8).length > MAX_NAME_BYTES || name.contains("\0")) {
      throw new InvalidArgumentException(
          "PostgreSQL would cut the name '%s' short. Use at most %s bytes."
              .formatted(name, MAX_NAME_BYTES));
    }
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A table's or a view's name with its schema. */
  static String relation(Name name) {
    return name(name.parent().last()) + "." + name(name.last());
  }

  static String text(@Nullable String text) {
    if (text != null && text.contains("\0")) {
      throw new InvalidArgumentException(
          "PostgreSQL cannot store a text that holds the character NUL.");
    }
    return text == null ? "NULL" : "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
