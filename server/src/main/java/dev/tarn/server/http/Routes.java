package dev.tarn.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A protocol's routes. A path's {@code :name} segments are parameters. Handlers may block, and give
 * the body of a 200.
 */
public final class Routes {
  private final List<Route> routes = new ArrayList<>();

  /**
   * One route.
   *
   * @param open whether it is served without a token, as to {@link Caller#nobody}
   */
  public record Route(
      HttpMethod method, String path, boolean open, Function<Call, Reply> handler) {}

  private Routes() {}

  /** The routes of a protocol, below its prefixes. */
  public static List<Route> of(Protocol protocol) {
    Routes routes = new Routes();
    protocol.addRoutes(routes);
    return List.copyOf(routes.routes);
  }

  public void get(String path, Function<Call, JsonNode> handler) {
    json(HttpMethod.GET, path, handler);
  }

  public void post(String path, Function<Call, JsonNode> handler) {
    json(HttpMethod.POST, path, handler);
  }

  public void put(String path, Function<Call, JsonNode> handler) {
    json(HttpMethod.PUT, path, handler);
  }

  public void patch(String path, Function<Call, JsonNode> handler) {
    json(HttpMethod.PATCH, path, handler);
  }

  public void delete(String path, Function<Call, JsonNode> handler) {
    json(HttpMethod.DELETE, path, handler);
  }

  /** A route whose handler gives the whole answer. */
  public void add(String method, String path, Function<Call, Reply> handler) {
    routes.add(new Route(HttpMethod.valueOf(method), path, false, handler));
  }

  /** Like {@link #add}, for a route that needs no token. */
  public void open(String method, String path, Function<Call, Reply> handler) {
    routes.add(new Route(HttpMethod.valueOf(method), path, true, handler));
  }

  /** A route whose handler does something and always gives the same {@code answer}. */
  public static Function<Call, JsonNode> answering(JsonNode answer, Consumer<Call> action) {
    return call -> {
      action.accept(call);
      return answer;
    };
  }

  private void json(HttpMethod method, String path, Function<Call, JsonNode> handler) {
    routes.add(new Route(method, path, false, call -> Reply.json(200, handler.apply(call))));
  }
}
