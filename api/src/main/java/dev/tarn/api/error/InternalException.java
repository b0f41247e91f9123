package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** A fault in Tarn itself. */
public final class InternalException extends TarnException {
  private static final long serialVersionUID = 1;

  public InternalException(String message) {
    this(message, null);
  }

  public InternalException(String message, @Nullable Throwable cause) {
    super(Reason.INTERNAL, null, message, cause);
  }
}
