package dev.tarn.api.error;

import dev.tarn.api.ObjectKind;

/** The metalake or catalog is disabled. */
public final class NotInUseException extends TarnException {
  private static final long serialVersionUID = 1;

  public NotInUseException(ObjectKind kind, String message) {
    super(Reason.NOT_IN_USE, kind, message, null);
  }
}
