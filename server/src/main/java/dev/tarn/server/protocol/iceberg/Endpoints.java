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
  private final List<Runnable> unprefixed = new ArrayList<>();

  Endpoints(Routes routes) {
    this.routes = routes;
  }

  /**
   * Adds an endpoint such as {@code GET /namespaces/{namespace}}, with a warehouse's prefix and
   * without.
   */
  void add(String method, String path, Function<Call, Reply> handler) {
    all.add(method + " /v1/{prefix}" + path);
    unlisted(method, path, handler);
  }

  /** A route that the specification does not have. */
  void unlisted(String method, String path, Function<Call, Reply> handler) {
    String route = path.replaceAll("\\{([\\w-]+)}", ":$1");
    routes.add(method, "/v1/:prefix" + route, handler);
    unprefixed.add(() -> routes.add(method, "/v1" + route, handler));
  }

  /** Adds the routes without a prefix last, so that a catalog may be called "namespaces". */
  void finish() {
    unprefixed.forEach(Runnable::run);
  }

  /** An endpoint that changes the catalog, once for each idempotency key. */
  void change(
      String method, String path, Function<Call, Reply> handler, Idempotency.Replay replay) {
    add(method, path, call -> Idempotency.once(method, call, handler, replay));
  }

  /**
   * Like {@link #change(String, String, Function, Idempotency.Replay)}, with no content in the
   * answer.
   */
  void change(String method, String path, Consumer<Call> action) {
    change(method, path, done(action), (call, made) -> DONE);
  }

  void json(String method, String path, Function<Call, JsonNode> handler) {
    add(method, path, call -> Reply.json(200, handler.apply(call)));
  }

  /** An endpoint that answers with no content. */
  void act(String method, String path, Consumer<Call> action) {
    add(method, path, done(action));
  }

  List<String> all() {
    return List.copyOf(all);
  }

  private static Function<Call, Reply> done(Consumer<Call> action) {
    return call -> {
      action.accept(call);
      return DONE;
    };
  }
}
