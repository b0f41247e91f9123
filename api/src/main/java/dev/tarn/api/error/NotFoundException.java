package dev.tarn.api.error;

import dev.tarn.api.ObjectKind;

/** The object, or one above it, does not exist. The kind is that of the first missing level. */
public final class NotFoundException extends TarnException {
  private static final long serialVersionUID = 1;

  public NotFoundException(ObjectKind kind, String message) {
    super(Reason.NOT_FOUND, kind, message, null);
  }
}
