package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** Another change came first. Load the object again, and retry. */
public final class ConflictException extends TarnException {
  private static final long serialVersionUID = 1;

  public ConflictException(String message) {
    this(message, null);
  }

  public ConflictException(String message, @Nullable Throwable cause) {
    super(Reason.CONFLICT, null, message, cause);
  }
}
