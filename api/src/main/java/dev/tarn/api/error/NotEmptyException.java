package dev.tarn.api.error;

import dev.tarn.api.ObjectKind;

/** The object holds others, and the drop was not asked to take them along. */
public final class NotEmptyException extends TarnException {
  private static final long serialVersionUID = 1;

  public NotEmptyException(ObjectKind kind, String message) {
    super(Reason.NOT_EMPTY, kind, message, null);
  }
}
