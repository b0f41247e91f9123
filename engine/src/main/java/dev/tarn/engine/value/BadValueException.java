package dev.tarn.engine.value;

import dev.tarn.api.type.Type;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A text is no value of its type. Whoever knows where the text came from adds that. */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MAX_QUOTED = 60;

  private final transient @Nullable Type wider;

  public BadValueException(String message) {
    this(message, null);
  }

  private BadValueException(String message, @Nullable Type wider) {
    // Inference meets these as a matter of course, and a stack trace would tell nobody anything.
    super(message, null, false, false);
    this.wider = wider;
  }

  public BadValueException(String text, Type type, String reason) {
    this("%s does not fit %s: %s.".formatted(quote(text), type, reason));
  }

  /** The same fault in other words. */
  public BadValueException reworded(String message) {
    return new BadValueException(message, wider);
  }

  BadValueException fitting(Type type) {
    return new BadValueException(String.valueOf(getMessage()), type);
  }

  /**
   * A type that holds this value and all those of the type that it does not fit, if one is known.
   */
  public Optional<Type> wider() {
    return Optional.ofNullable(wider);
  }

  /** The text in quotes, cut short if it would drown a message. */
  public static String quote(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED
        ? "'" + text + "'"
        : "'" + text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED)) + "...'";
  }
}
