package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** The change may or may not have been made. Load the object to find out. */
public final class OutcomeUnknownException extends TarnException {
  private static final long serialVersionUID = 1;

  public OutcomeUnknownException(String message) {
    this(message, null);
  }

  public OutcomeUnknownException(String message, @Nullable Throwable cause) {
    super(Reason.OUTCOME_UNKNOWN, null, message, cause);
  }
}
