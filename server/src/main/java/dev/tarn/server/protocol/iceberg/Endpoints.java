package dev.tarn.server.protocol.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Adds routes as the specification spells them, and remembers them for clients that ask what is
 * served.
 */
final class Endpoints {
  private static final Reply DONE = Reply.empty(204);

  private final Routes routes;
  private final List<String> all = new ArrayList<>();

  Endpoints(Routes routes) {
    this.routes = routes;
  }

  /** Adds an endpoint such as {@code GET /namespaces/{namespace}}, under a warehouse's prefix. */
  void add(String method, String path, Function<Call, Reply> handler) {
    String full = "/v1/{prefix}" + path;
    all.add(method + " " + full);
    routes.add(method, full.replaceAll("\\{(\\w+)}", ":$1"), handler);
  }

  void json(String method, String path, Function<Call, JsonNode> handler) {
    add(method, path, call -> Reply.json(200, handler.apply(call)));
  }

  /** An endpoint that answers with no content. */
  void act(String method, String path, Consumer<Call> action) {
    add(
        method,
        path,
        call -> {
          action.accept(call);
          return DONE;
        });
  }

  List<String> all() {
    return List.copyOf(all);
  }
}
