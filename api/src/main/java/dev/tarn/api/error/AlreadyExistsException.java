package dev.tarn.api.error;

import dev.tarn.api.ObjectKind;

/** The name is taken, by an object of the given kind. */
public final class AlreadyExistsException extends TarnException {
  private static final long serialVersionUID = 1;

  public AlreadyExistsException(ObjectKind kind, String message) {
    super(Reason.ALREADY_EXISTS, kind, message, null);
  }
}
