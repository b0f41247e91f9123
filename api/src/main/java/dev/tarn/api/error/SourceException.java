package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/**
 * The source of a federated catalog could not be reached, or failed. If it failed in the middle of
 * a change, that change may have been made.
 */
public final class SourceException extends TarnException {
  private static final long serialVersionUID = 1;

  public SourceException(String message) {
    this(message, null);
  }

  public SourceException(String message, @Nullable Throwable cause) {
    super(Reason.SOURCE, null, message, cause);
  }
}
