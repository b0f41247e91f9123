package dev.tarn.formats.delta;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.formats.storage.FileErrors;
import io.delta.kernel.exceptions.UnsupportedProtocolVersionException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import org.jspecify.annotations.Nullable;

/** Turns whatever went wrong into one line that names the table. */
final class Failures {
  private static final int MAX_LENGTH = 300;

  private Failures() {}

  /** Work on a table's files. */
  interface Work<T> {
    T run() throws IOException;
  }

  /** Does the work, and throws what {@link #of} makes of its failure. */
  static <T> T explain(String attempt, Work<T> work) {
    try {
      return work.run();
    } catch (IOException | RuntimeException e) {
      throw of(attempt, e);
    }
  }

  /**
   * The exception to throw from a public method. Within the package a {@link TarnException} holds
   * only a clause, such as "it has no version 7", which this completes.
   *
   * @param attempt what could not be done, such as "read table a.b.c"
   */
  static TarnException of(String attempt, Exception failure) {
    TarnException known = find(failure, TarnException.class);
    String reason = known == null ? reason(failure) : known.getMessage();
    String message =
        "Cannot %s: %s%s"
            .formatted(attempt, reason, reason.endsWith(".") ? "" : ".")
            .replaceAll("\\s*\\R\\s*", " ");
    if (known instanceof InvalidArgumentException || (known == null && blamesPath(failure))) {
      return new InvalidArgumentException(message, failure);
    }
    if (known instanceof ConflictException) {
      return new ConflictException(message, failure);
    }
    if (known instanceof OutcomeUnknownException) {
      return new OutcomeUnknownException(message, failure);
    }
    if (known instanceof UnsupportedException
        || failure instanceof UnsupportedTableFeatureException
        || failure instanceof UnsupportedProtocolVersionException
        || failure instanceof UnsupportedOperationException) {
      return new UnsupportedException(message, failure);
    }
    return new StorageException(message, failure);
  }

  /** A library's account of a failure, cut short: some quote a whole schema or log entry. */
  static String reason(Throwable failure) {
    IOException io = innermostIoFailure(failure);
    if (io instanceof FileSystemException) {
      // Its cause comes last, after a path of any length.
      return FileErrors.describe(io);
    }
    String text =
        io == null || io instanceof JsonProcessingException
            ? requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
            : FileErrors.describe(io);
    return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
  }

  private static boolean blamesPath(Throwable failure) {
    IOException io = innermostIoFailure(failure);
    return io != null && FileErrors.blamesPath(io);
  }

  /** Kernel wraps an I/O failure in others that say what it was doing, but not what went wrong. */
  private static @Nullable IOException innermostIoFailure(Throwable failure) {
    IOException innermost = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof IOException io && (innermost == null || io.getMessage() != null)) {
        innermost = io;
      }
    }
    return innermost;
  }

  private static <T> @Nullable T find(Throwable failure, Class<T> kind) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (kind.isInstance(cause)) {
        return kind.cast(cause);
      }
    }
    return null;
  }
}
