package dev.tarn.storage;

import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A write that failed, and whose file may be there all the same or may yet appear. If the file is a
 * commit, all that it names has to stay.
 */
public final class UnsettledWriteException extends IOException {
  private static final long serialVersionUID = 1;

  public UnsettledWriteException(String message, Throwable cause) {
    super(message, cause);
  }

  /** Whether a failure is one of these, however a library has wrapped it. */
  public static boolean caused(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(UnsettledWriteException.class::isInstance);
  }
}
