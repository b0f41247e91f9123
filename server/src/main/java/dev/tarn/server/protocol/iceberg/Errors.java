package dev.tarn.server.protocol.iceberg;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.AlreadyExistsException;
import dev.tarn.api.error.NotFoundException;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.server.http.Reply;
import java.nio.file.NoSuchFileException;
import java.util.function.Supplier;

/**
 * Iceberg's error envelope. Engines match on the wording of its reference implementation, so the
 * commonest errors use that.
 *
 * <p>To a committer 500, 502, 503 and 504 mean that the outcome is unknown, and anything else that
 * its files may be deleted.
 */
final class Errors {
  private Errors() {}

  static Reply render(TarnException failure) {
    String message = failure.getMessage();
    return switch (failure.reason()) {
      case INVALID_ARGUMENT -> error(400, "IllegalArgument", message);
      case NOT_FOUND -> notFound(failure);
      case ALREADY_EXISTS ->
          error(
              409,
              "AlreadyExists",
              failure.name() == null ? message : sentence(failure, "already exists"));
      case NOT_EMPTY -> error(409, "NamespaceNotEmpty", message);
      case CONFLICT -> error(409, "CommitFailed", message);
      case UNAUTHENTICATED -> error(401, "NotAuthorized", message);
      // Not 409, which a client would take for a name that is taken or a race that is lost.
      case FORBIDDEN, NOT_IN_USE, IN_USE -> error(403, "Forbidden", message);
      case UNSUPPORTED -> error(406, "UnsupportedOperation", message);
      case STORAGE ->
          failure.getCause() instanceof NoSuchFileException
              ? error(404, "NotFound", message)
              : error(507, "RuntimeIO", message);
      case SOURCE -> error(502, "ServiceFailure", message);
      case UNAVAILABLE -> error(503, "ServiceUnavailable", message);
      case OUTCOME_UNKNOWN -> error(500, "CommitStateUnknown", message);
      case INTERNAL -> error(500, "ServiceFailure", message);
    };
  }

  static Reply render(int status, String message) {
    return error(status, status == 403 ? "Forbidden" : "BadRequest", message);
  }

  /** Works on a table or view, which for a client is just as missing if its namespace is. */
  static <T> T on(ObjectKind kind, Name name, Supplier<T> work) {
    try {
      return work.get();
    } catch (NotFoundException e) {
      throw e.kind() == ObjectKind.SCHEMA ? new NotFoundException(kind, name) : e;
    }
  }

  /** Creates a table or view, whose name an object of the other kind may have. */
  static <T> T creating(ObjectKind kind, Supplier<T> work) {
    try {
      return work.get();
    } catch (AlreadyExistsException e) {
      throw e.kind() == kind || e.name() == null
          ? e
          : reworded(e, sentence(e, "with same name already exists"));
    }
  }

  static void renaming(Name from, Name to, Runnable work) {
    try {
      work.run();
    } catch (AlreadyExistsException e) {
      throw reworded(
          e,
          "Cannot rename %s to %s. %s already exists".formatted(spell(from), spell(to), noun(e)));
    }
  }

  private static Reply notFound(TarnException failure) {
    Name name = failure.name();
    if (name == null || name.size() <= 2) {
      return error(404, name == null ? "NotFound" : "NoSuchWarehouse", failure.getMessage());
    }
    boolean plain = failure.getMessage().endsWith("does not exist.");
    return error(
        404,
        "NoSuch" + noun(failure),
        sentence(failure, "does not exist") + (plain ? "" : ". " + failure.getMessage()));
  }

  private static AlreadyExistsException reworded(AlreadyExistsException failure, String message) {
    return new AlreadyExistsException(requireNonNull(failure.kind()), null, message);
  }

  private static String sentence(TarnException failure, String predicate) {
    return "%s %s: %s".formatted(noun(failure), predicate, spell(requireNonNull(failure.name())));
  }

  private static String noun(TarnException failure) {
    ObjectKind kind = requireNonNull(failure.kind());
    return kind == ObjectKind.SCHEMA ? "Namespace" : kind.title();
  }

  private static String spell(Name name) {
    return String.join(".", IcebergNames.levels(name));
  }

  static Reply error(int status, String type, String message) {
    ObjectNode json = Json.object();
    json.putObject("error")
        .put("message", message)
        .put("type", type + "Exception")
        .put("code", status);
    return Reply.json(status, json);
  }
}
