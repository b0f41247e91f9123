package dev.tarn.api.error;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show: it names the object, the cause and the way out. */
public abstract class TarnException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Reason reason;
  private final @Nullable ObjectKind kind;

  TarnException(
      Reason reason, @Nullable ObjectKind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
    this.kind = kind;
  }

  public Reason reason() {
    return reason;
  }

  /** The kind of object at fault, for the reasons that concern one. */
  public @Nullable ObjectKind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** The category of a failure. Each has an exception class of the same name. */
  public enum Reason {
    INVALID_ARGUMENT,
    NOT_FOUND,
    ALREADY_EXISTS,
    NOT_EMPTY,
    IN_USE,
    NOT_IN_USE,
    CONFLICT,
    UNAUTHENTICATED,
    FORBIDDEN,
    UNSUPPORTED,
    STORAGE,
    UNAVAILABLE,
    SOURCE,
    OUTCOME_UNKNOWN,
    INTERNAL
  }

  /** The full name of the object that is missing or in the way, where there is one. */
  public @Nullable Name name() {
    return null;
  }
}
