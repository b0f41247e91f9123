package dev.tarn.server.protocol.unity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.json.delta.DeltaConflict;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Unity Catalog's API for Delta clients, which has an envelope and statuses of its own. */
public final class DeltaProtocol implements Protocol {
  @Override
  public String name() {
    return "unity";
  }

  @Override
  public List<String> prefixes() {
    return new UnityProtocol().prefixes().stream().map(prefix -> prefix + "/delta/v1").toList();
  }

  @Override
  public void addRoutes(Routes routes) {
    DeltaRoutes.add(routes);
  }

  @Override
  public Reply render(TarnException failure) {
    String message = failure.getMessage();
    return switch (failure.reason()) {
      case INVALID_ARGUMENT -> error(400, "InvalidParameterValueException", message);
      case NOT_FOUND -> error(404, missing(failure), message);
      case ALREADY_EXISTS -> error(409, "AlreadyExistsException", message);
      case NOT_EMPTY, IN_USE, NOT_IN_USE -> error(400, "BadRequestException", message);
      // On this a client falls back to the classic API.
      case UNSUPPORTED -> error(400, "UnsupportedTableFormatException", message);
      case CONFLICT ->
          switch (DeltaConflict.of(failure).orElse(DeltaConflict.REQUIREMENT)) {
            case VERSION -> error(409, "CommitVersionConflictException", message);
            case REQUIREMENT -> error(409, "UpdateRequirementConflictException", message);
            case BACKLOG -> error(429, "ResourceExhaustedException", message);
          };
      case UNAUTHENTICATED -> render(401, message);
      case FORBIDDEN -> render(403, message);
      case STORAGE -> render(507, message);
      case SOURCE -> render(502, message);
      case UNAVAILABLE -> render(503, message);
      case OUTCOME_UNKNOWN -> error(500, "CommitStateUnknownException", message);
      case INTERNAL -> render(500, message);
    };
  }

  @Override
  public Reply render(int status, String message) {
    String type =
        switch (status) {
          case 401 -> "NotAuthorizedException";
          case 403 -> "PermissionDeniedException";
          case 404 -> "NotFoundException";
          case 429 -> "TooManyRequestsException";
          default -> status < 500 ? "BadRequestException" : "InternalServerErrorException";
        };
    return error(status, type, message);
  }

  private static String missing(TarnException failure) {
    return switch (requireNonNull(failure.kind())) {
      case CATALOG -> "NoSuchCatalogException";
      case SCHEMA -> "NoSuchSchemaException";
      case TABLE -> "NoSuchTableException";
      case METALAKE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL,
          MODEL_VERSION,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          TAGGING,
          BINDING,
          STATISTICS,
          JOB,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          GRANT,
          STORE ->
          "NotFoundException";
    };
  }

  private static Reply error(int status, String type, String message) {
    ObjectNode json = Json.object();
    json.putObject("error").put("message", message).put("type", type).put("code", status);
    return Reply.json(status, json);
  }
}
