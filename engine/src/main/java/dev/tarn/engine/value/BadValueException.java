package dev.tarn.engine.value;

import dev.tarn.api.type.Type;

/** A text is no value of its type. Whoever knows where the text came from adds that. */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 60;

  public BadValueException(String message) {
    // Inference meets these as a matter of course, and a stack trace would tell nobody anything.
    super(message, null, false, false);
  }

  public BadValueException(String text, Type type, String reason) {
    this("%s does not fit %s: %s.".formatted(quote(text), type, reason));
  }

  /** The text in quotes, cut short if it would drown a message. */
  public static String quote(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "...'";
  }
}
