package dev.tarn.server.protocol.unity;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.json.delta.DeltaConflict;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;
import java.util.Optional;

/** Unity Catalog's API, on the default metalake or on the one that {@code /m/NAME} selects. */
public final class UnityProtocol implements Protocol {
  private static final String PREFIX = "/api/2.1/unity-catalog";

  @Override
  public String name() {
    return "unity";
  }

  @Override
  public List<String> prefixes() {
    return List.of(PREFIX, "/m/:metalake" + PREFIX);
  }

  @Override
  public void addRoutes(Routes routes) {
    CatalogRoutes.add(routes);
    SchemaRoutes.add(routes);
    TableRoutes.add(routes);
    CommitRoutes.add(routes);
    PermissionRoutes.add(routes);
    VolumeRoutes.add(routes);
    FunctionRoutes.add(routes);
    ModelRoutes.add(routes);
    CredentialRoutes.add(routes);
    StorageRoutes.add(routes);
  }

  @Override
  public Reply render(TarnException failure) {
    String message = failure.getMessage();
    return switch (failure.reason()) {
      case INVALID_ARGUMENT -> error(400, "INVALID_ARGUMENT", message);
      case NOT_FOUND ->
          error(
              404,
              level(failure)
                  .filter(level -> failure.kind() != ObjectKind.VIEW)
                  .map(level -> level + "_NOT_FOUND")
                  .orElse("NOT_FOUND"),
              message);
      case ALREADY_EXISTS ->
          failure.kind() == ObjectKind.MODEL
              ? error(409, "ALREADY_EXISTS", message)
              : error(400, level(failure).orElse("RESOURCE") + "_ALREADY_EXISTS", message);
      case NOT_EMPTY, IN_USE, NOT_IN_USE, UNSUPPORTED -> error(400, "FAILED_PRECONDITION", message);
      case CONFLICT ->
          switch (DeltaConflict.of(failure).orElse(DeltaConflict.REQUIREMENT)) {
            case VERSION -> error(409, "COMMIT_VERSION_CONFLICT", message);
            case REQUIREMENT -> error(409, "ABORTED", message);
            case BACKLOG -> error(429, "RESOURCE_EXHAUSTED", message);
          };
      case UNAUTHENTICATED -> error(401, "UNAUTHENTICATED", message);
      case FORBIDDEN -> error(403, "PERMISSION_DENIED", message);
      case STORAGE -> error(507, "RESOURCE_EXHAUSTED", message);
      case SOURCE -> error(502, "UNAVAILABLE", message);
      case UNAVAILABLE -> error(503, "UNAVAILABLE", message);
      case OUTCOME_UNKNOWN, INTERNAL -> error(500, "INTERNAL", message);
    };
  }

  @Override
  public Reply render(int status, String message) {
    String code =
        switch (status) {
          case 403 -> "PERMISSION_DENIED";
          case 404 -> "NOT_FOUND";
          case 429 -> "RESOURCE_EXHAUSTED";
          default -> "INVALID_ARGUMENT";
        };
    return error(status, code, message);
  }

  private static Optional<String> level(TarnException failure) {
    return switch (requireNonNull(failure.kind())) {
      case CATALOG -> Optional.of("CATALOG");
      case SCHEMA -> Optional.of("SCHEMA");
      case TABLE, VIEW -> Optional.of("TABLE");
      case METALAKE,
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
          Optional.empty();
    };
  }

  static Reply error(int status, String code, String message) {
    ObjectNode error = Json.object().put("error_code", code).put("message", message);
    error.putArray("details").addObject().put("@type", "google.rpc.ErrorInfo").put("reason", code);
    return Reply.json(status, error);
  }
}
