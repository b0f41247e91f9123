package dev.tarn.json;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.ConflictException;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InUseException;
import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.NotEmptyException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.NotInUseException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.error.UnsupportedException;
import org.jspecify.annotations.Nullable;

/** A {@link TarnException} as Tarn's own routes carry it. */
public record Failure(
    TarnException.Reason reason, @Nullable ObjectKind kind, @Nullable Name name, String message) {
  public static Failure of(TarnException exception) {
    return new Failure(
        exception.reason(), exception.kind(), exception.name(), exception.getMessage());
  }

  public TarnException toException() {
    return switch (reason) {
      case INVALID_ARGUMENT -> new InvalidArgumentException(message);
      case NOT_FOUND -> new NotFoundException(requireNonNull(kind), name, message);
      case ALREADY_EXISTS -> new AlreadyExistsException(requireNonNull(kind), name, message);
      case NOT_EMPTY -> new NotEmptyException(requireNonNull(kind), message);
      case IN_USE -> new InUseException(requireNonNull(kind), message);
      case NOT_IN_USE -> new NotInUseException(requireNonNull(kind), message);
      case CONFLICT -> new ConflictException(message);
      case UNAUTHENTICATED -> new UnauthenticatedException(message);
      case FORBIDDEN -> new ForbiddenException(message);
      case UNSUPPORTED -> new UnsupportedException(message);
      case STORAGE -> new StorageException(message);
      case UNAVAILABLE -> new UnavailableException(message);
      case SOURCE -> new SourceException(message);
      case OUTCOME_UNKNOWN -> new OutcomeUnknownException(message);
      case INTERNAL -> new InternalException(message);
    };
  }
}
