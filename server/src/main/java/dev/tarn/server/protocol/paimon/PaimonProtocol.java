package dev.tarn.server.protocol.paimon;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.Name;
import dev.tarn.api.ObjectKind;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.json.paimon.ResourceFault;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import dev.tarn.server.http.Warehouses;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Paimon's REST API. A warehouse is a catalog, and a database is a schema directly under it. */
public final class PaimonProtocol implements Protocol {
  static final String FORMAT = "paimon";
  static final String CATALOG = "/v1/:prefix";
  static final String DATABASE = CATALOG + "/databases/:database";
  static final JsonNode DONE = Json.object();

  @Override
  public String name() {
    return FORMAT;
  }

  @Override
  public List<String> prefixes() {
    return List.of("/paimon");
  }

  @Override
  public void addRoutes(Routes routes) {
    routes.get("/v1/config", PaimonProtocol::config);
    DatabaseRoutes.add(routes);
    TableRoutes.add(routes);
    TableFileRoutes.add(routes);
    ViewRoutes.add(routes);
    FunctionRoutes.add(routes);
  }

  /**
   * A client takes any 409 for a name that is taken, so nothing else is one. It repeats a request
   * that gets a 503, changes too, so only one that has changed nothing does.
   */
  @Override
  public Reply render(TarnException failure) {
    if (failure.getCause() instanceof ResourceFault fault) {
      return error(
          fault.missing() ? 404 : 409, fault.resource().name(), fault.name(), failure.getMessage());
    }
    int status =
        switch (failure.reason()) {
          case INVALID_ARGUMENT, NOT_EMPTY -> 400;
          case UNAUTHENTICATED -> 401;
          case FORBIDDEN, NOT_IN_USE, IN_USE -> 403;
          case NOT_FOUND -> 404;
          case ALREADY_EXISTS -> 409;
          case CONFLICT -> 412;
          case UNSUPPORTED -> 501;
          case SOURCE -> 502;
          case UNAVAILABLE -> 503;
          case STORAGE -> 507;
          case OUTCOME_UNKNOWN, INTERNAL -> 500;
        };
    ObjectKind kind = failure.kind();
    Name name = failure.name();
    return error(
        status,
        kind == null ? null : kind == ObjectKind.SCHEMA ? "DATABASE" : kind.name(),
        name == null ? null : name.last(),
        failure.getMessage());
  }

  @Override
  public Reply render(int status, String message) {
    return error(status, null, null, message);
  }

  private static JsonNode config(Call call) {
    ObjectNode config = Json.object();
    config.putObject("defaults").put("prefix", Warehouses.prefix(call));
    config.putObject("overrides");
    return config;
  }

  private static Reply error(
      int status, @Nullable String type, @Nullable String name, String message) {
    return Reply.json(
        status,
        Json.object()
            .put("resourceType", type)
            .put("resourceName", name)
            .put("message", message)
            .put("code", status));
  }
}
