package dev.tarn.server.protocol.gravitino;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Gravitino's API. Its clients choose an exception by an error's code, then by its exact type. */
public final class GravitinoProtocol implements Protocol {
  private final String version;

  /** A client refuses a server whose {@code version} is below its own. */
  public GravitinoProtocol(String version) {
    this.version = version;
  }

  @Override
  public String name() {
    return "gravitino";
  }

  @Override
  public List<String> prefixes() {
    return List.of("/api");
  }

  @Override
  public void addRoutes(Routes routes) {
    // Clients require a date and a commit, but only show them. A Gravitino build has neither here.
    JsonNode release =
        Json.object()
            .put("version", version)
            .put("compileDate", "unknown")
            .put("gitCommit", "unknown");
    routes.open("GET", "/version", call -> Reply.json(200, GravitinoJson.ok("version", release)));
    routes.get(
        "/authn/me",
        call -> GravitinoJson.ok("principal", TextNode.valueOf(call.tarn().access().caller())));
    PrincipalRoutes.add(routes);
    GrantRoutes.add(routes);
    MetalakeRoutes.add(routes);
    CatalogRoutes.add(routes);
    SchemaRoutes.add(routes);
    TableRoutes.add(routes);
    ViewRoutes.add(routes);
    FilesetRoutes.add(routes);
    FunctionRoutes.add(routes);
    ModelRoutes.add(routes);
    TagRoutes.add(routes);
    StatisticRoutes.add(routes);
    PolicyRoutes.add(routes);
    JobRoutes.add(routes);
    StorageKeyRoutes.add(routes);
    TopicRoutes.add(routes);
    PartitionRoutes.add(routes);
  }

  @Override
  public Reply render(TarnException failure) {
    String kind = failure.kind() == null ? "" : typeName(failure.kind());
    String message = failure.getMessage();
    return switch (failure.reason()) {
      case INVALID_ARGUMENT ->
          failure.getCause() instanceof Missing missing
              ? error(404, 1003, "NoSuch" + missing.type(), message)
              : error(400, 1001, "IllegalArgument", message);
      case NOT_FOUND -> error(404, 1003, "NoSuch" + kind, message);
      case ALREADY_EXISTS -> error(409, 1004, taken(requireNonNull(failure.kind())), message);
      case NOT_EMPTY -> error(409, 1005, "NonEmpty" + kind, message);
      case UNSUPPORTED -> error(405, 1006, "UnsupportedOperation", message);
      case UNAUTHENTICATED -> error(401, 1011, "Unauthorized", message);
      case FORBIDDEN -> error(403, 1008, "Forbidden", message);
      case NOT_IN_USE -> error(409, 1009, kind + "NotInUse", message);
      case IN_USE -> error(409, 1010, kind + "InUse", message);
      case CONFLICT -> error(409, 1002, "Runtime", message);
      case STORAGE -> error(507, 1002, "Runtime", message);
      case SOURCE -> error(502, 1007, "ConnectionFailed", message);
      case UNAVAILABLE -> error(503, 1002, "Runtime", message);
      case OUTCOME_UNKNOWN, INTERNAL -> error(500, 1002, "Runtime", message);
    };
  }

  @Override
  public Reply render(int status, String message) {
    return switch (status) {
      case 403 -> error(status, 1008, "Forbidden", message);
      // Not 1003, which a client would take for a missing object.
      case 404, 405 -> error(status, 1006, "UnsupportedOperation", message);
      default -> error(status, 1001, "IllegalArgument", message);
    };
  }

  private static String typeName(ObjectKind kind) {
    return kind == ObjectKind.MODEL_VERSION ? "ModelVersion" : kind.title();
  }

  private static String taken(ObjectKind kind) {
    return switch (kind) {
      case MODEL_VERSION -> "ModelVersionAliasesAlreadyExist";
      case TAGGING -> "TagAlreadyAssociated";
      case BINDING -> "PolicyAlreadyAssociated";
      case JOB,
          METALAKE,
          CATALOG,
          SCHEMA,
          TABLE,
          VIEW,
          TOPIC,
          PARTITION,
          COLUMN,
          FILESET,
          FUNCTION,
          MODEL,
          CREDENTIAL,
          EXTERNAL_LOCATION,
          TAG,
          POLICY,
          USER,
          GROUP,
          ROLE,
          TOKEN,
          STATISTICS,
          GRANT,
          STORE ->
          typeName(kind) + "AlreadyExists";
    };
  }

  static Reply error(int status, int code, String type, String message) {
    ObjectNode error =
        Json.object().put("code", code).put("type", type + "Exception").put("message", message);
    // Without a stack, the Python client shows an empty message.
    error.putArray("stack");
    return Reply.json(status, error);
  }
}
