package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** The request makes sense, but this catalog, format or installation cannot do it. */
public final class UnsupportedException extends TarnException {
  private static final long serialVersionUID = 1;

  public UnsupportedException(String message) {
    this(message, null);
  }

  public UnsupportedException(String message, @Nullable Throwable cause) {
    super(Reason.UNSUPPORTED, null, message, cause);
  }
}
