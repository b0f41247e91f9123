package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** The request is wrong in itself, and will fail however often it is repeated. */
public final class InvalidArgumentException extends TarnException {
  private static final long serialVersionUID = 1;

  public InvalidArgumentException(String message) {
    this(message, null);
  }

  public InvalidArgumentException(String message, @Nullable Throwable cause) {
    super(Reason.INVALID_ARGUMENT, null, message, cause);
  }
}
