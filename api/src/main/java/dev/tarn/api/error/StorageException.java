package dev.tarn.api.error;

import org.jspecify.annotations.Nullable;

/** Files or the store could not be read or written, as when a disk is full. */
public final class StorageException extends TarnException {
  private static final long serialVersionUID = 1;

  public StorageException(String message) {
    this(message, null);
  }

  public StorageException(String message, @Nullable Throwable cause) {
    super(Reason.STORAGE, null, message, cause);
  }
}
