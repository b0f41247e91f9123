package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** The caller may not do this. */
public final class ForbiddenException extends TarnException {
  private static final long serialVersionUID = 1;

  public ForbiddenException(String message) {
    this(message, null);
  }

  public ForbiddenException(String message, @Nullable Throwable cause) {
    super(Reason.FORBIDDEN, null, message, cause);
  }
}
