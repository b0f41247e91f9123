package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** The service cannot be reached or is too busy. Nothing was done, so a retry is safe. */
public class UnavailableException extends TarnException {
  private static final long serialVersionUID = 1;

  public UnavailableException(String message) {
    this(message, null);
  }

  public UnavailableException(String message, @Nullable Throwable cause) {
    super(Reason.UNAVAILABLE, null, message, cause);
  }
}
