package dev.tarn.api.error;

import dev.tarn.api.ObjectKind;

/** The metalake or catalog must be disabled first. */
public final class InUseException extends TarnException {
  private static final long serialVersionUID = 1;

  public InUseException(ObjectKind kind, String message) {
    super(Reason.IN_USE, kind, message, null);
  }
}
