package dev.tarn.server.protocol.hive;

import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnauthenticatedException;
import java.util.List;

/** The metastore's exceptions. On the wire each is only a message. */
enum HiveError {
  META,
  NO_SUCH_OBJECT,
  ALREADY_EXISTS,
  INVALID_OBJECT,
  INVALID_OPERATION,
  INVALID_INPUT,
  UNKNOWN_DB,
  UNKNOWN_TABLE,
  NO_SUCH_LOCK,
  NO_SUCH_TXN,
  TXN_ABORTED;

  /**
   * Those that a metastore throws for such a failure. The first that a call declares is the one.
   */
  static List<HiveError> candidates(TarnException failure) {
    return switch (failure.reason()) {
      case NOT_FOUND -> {
        if (failure.kind() == ObjectKind.STORE) {
          yield List.of(NO_SUCH_LOCK);
        }
        yield List.of(
            failure.kind() == ObjectKind.TABLE ? UNKNOWN_TABLE : UNKNOWN_DB,
            NO_SUCH_OBJECT,
            INVALID_OBJECT,
            INVALID_OPERATION,
            META);
      }
      case ALREADY_EXISTS -> List.of(ALREADY_EXISTS, INVALID_OPERATION, META);
      case INVALID_ARGUMENT, NOT_EMPTY -> List.of(INVALID_OBJECT, INVALID_OPERATION, META);
      case IN_USE,
          NOT_IN_USE,
          CONFLICT,
          UNAUTHENTICATED,
          FORBIDDEN,
          UNSUPPORTED,
          STORAGE,
          UNAVAILABLE,
          SOURCE,
          OUTCOME_UNKNOWN,
          INTERNAL ->
          List.of(META);
    };
  }

  /** Hive has no exception for a refusal, and its clients look for these words. */
  static String message(TarnException failure) {
    return failure instanceof ForbiddenException || failure instanceof UnauthenticatedException
        ? "AccessControlException: Permission denied: " + failure.getMessage()
        : failure.getMessage();
  }

  /** The HTTP status that metrics and the access log know a failure by. */
  static int status(TarnException failure) {
    return switch (failure.reason()) {
      case INVALID_ARGUMENT, UNSUPPORTED -> 400;
      case UNAUTHENTICATED -> 401;
      case FORBIDDEN -> 403;
      case NOT_FOUND -> 404;
      case ALREADY_EXISTS, NOT_EMPTY, IN_USE, NOT_IN_USE, CONFLICT -> 409;
      case OUTCOME_UNKNOWN, INTERNAL -> 500;
      case SOURCE -> 502;
      case UNAVAILABLE -> 503;
      case STORAGE -> 507;
    };
  }
}
