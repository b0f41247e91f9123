package dev.tarn.formats.table;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import dev.tarn.storage.FileErrors;
import dev.tarn.storage.UnsettledWriteException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns whatever went wrong into one line that names the table. */
public final class Failures {
  private static final int MAX_LENGTH = 300;
  private static final Pattern JAVA_NAME =
      Pattern.compile(
          "(?:^|[\\s\"])(?:(?:[a-z]+\\.){2,}[A-Z]|[A-Z]\\w*Exception\\b)|out of bounds");

  /** What an exception puts before the message of the one that it wraps. */
  private static final Pattern WRAPPED = Pattern.compile("^(?:(?:\\w+\\.)+\\w+Exception: )+");

  private Failures() {}

  /** Work on a table's files. */
  public interface Work<T> {
    T run() throws IOException;
  }

  /** Does the work, and throws what {@link #of} makes of its failure. */
  public static <T> T explain(String attempt, Work<T> work) {
    try {
      return work.run();
    } catch (IOException | RuntimeException e) {
      throw of(attempt, e);
    }
  }

  /**
   * The exception to throw from a public method. Below those a {@link TarnException} holds only a
   * clause, such as "it has no version 7", which this completes.
   *
   * @param attempt what could not be done, such as "read table a.b.c"
   */
  public static TarnException of(String attempt, Exception failure) {
    TarnException known = find(failure, TarnException.class);
    if (known instanceof NotFoundException
        || known instanceof ForbiddenException
        || known instanceof NotInUseException
        || known instanceof SourceException
        || known instanceof UnavailableException) {
      // These come from the catalog, and are whole.
      return known;
    }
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
    if (known instanceof UnsupportedException || failure instanceof UnsupportedOperationException) {

      return new UnsupportedException(message, failure);
    }
    return new StorageException(message, failure);
  }

  /** The failure of a read of one of a table's files, as a clause. */
  public static TarnException unreadable(String file, boolean gone, Exception cause) {
    if (cause instanceof UnsupportedException unsupported) {
      return unsupported;
    }
    return new StorageException(
        gone
            ? "its %s is gone, perhaps vacuumed".formatted(file)
            : "its %s is unreadable: %s".formatted(file, damage(cause)),
        cause);
  }

  /** A decoder that trips over bad bytes speaks of its own code, which tells a user nothing. */
  public static String damage(Exception cause) {
    String reason = reason(cause);
    return !(cause instanceof TarnException) && JAVA_NAME.matcher(reason).find()
        ? "it is damaged, or uses a feature that Tarn does not know"
        : reason;
  }

  /** A library's account of a failure, cut short: some quote a whole schema or log entry. */
  public static String reason(Throwable failure) {
    IOException io = innermostIoFailure(failure);
    if (io instanceof FileSystemException) {
      // Its cause comes last, after a path of any length.
      return FileErrors.describe(io);
    }
    String text =
        io == null || io instanceof JsonProcessingException
            ? requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName())
            : FileErrors.describe(io);
    text = WRAPPED.matcher(text).replaceFirst("");
    return text.length() > MAX_LENGTH ? text.substring(0, MAX_LENGTH) + "..." : text;
  }

  private static boolean blamesPath(Throwable failure) {
    IOException io = innermostIoFailure(failure);
    return io != null && FileErrors.blamesPath(io);
  }

  /**
   * Libraries wrap an I/O failure in others that say what they were doing, but not what went wrong.
   */
  private static @Nullable IOException innermostIoFailure(Throwable failure) {
    IOException innermost = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof UnsettledWriteException unsettled) {
        return unsettled;
      }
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
