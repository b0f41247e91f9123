package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** The server does not know who is calling: there is no token, or it is not valid. */
public final class UnauthenticatedException extends TarnException {
  private static final long serialVersionUID = 1;

  public UnauthenticatedException(String message) {
    this(message, null);
  }

  public UnauthenticatedException(String message, @Nullable Throwable cause) {
    super(Reason.UNAUTHENTICATED, null, message, cause);
  }
}
