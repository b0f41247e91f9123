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

  record Route(HttpMethod method, String path, Function<Call, Reply> handler) {}

  Routes() {}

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
    routes.add(new Route(HttpMethod.valueOf(method), path, handler));
  }

  /** A route whose handler does something and always gives the same {@code answer}. */
  public static Function<Call, JsonNode> answering(JsonNode answer, Consumer<Call> action) {
    return call -> {
      action.accept(call);
      return answer;
    };
  }

  List<Route> all() {
    return routes;
  }

  private void json(HttpMethod method, String path, Function<Call, JsonNode> handler) {
    routes.add(new Route(method, path, call -> Reply.json(200, handler.apply(call))));
  }
}
