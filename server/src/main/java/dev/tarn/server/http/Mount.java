package dev.tarn.server.http;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** One protocol's routes under one of its prefixes. */
final class Mount {
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  private final Protocol protocol;
  private final Pattern prefix;
  private final Router router;
  private final boolean loopbackOnly;

  Mount(
      Protocol protocol,
      String prefix,
      Router router,
      boolean loopbackOnly,
      BiFunction<String, Routes.Route, Endpoint> endpoints) {
    this.protocol = protocol;
    this.prefix =
        Pattern.compile(prefix.replace(".", "\\.").replaceAll(":\\w+", "[^/]+") + "(/|$)");
    this.router = router;
    this.loopbackOnly = loopbackOnly;
    for (Routes.Route route : Routes.of(protocol)) {
      String path = prefix + route.path();
      // Paths are not normalised, because ".." and "a/b" are names like any other.
      router
          .route(route.method(), path)
          .useNormalizedPath(false)
          .handler(endpoints.apply(path, route));
    }
    router.errorHandler(
        400,
        context ->
            refuse(context.request(), 400, "The request's address or Host header is malformed."));
    router.errorHandler(
        404,
        context ->
            refuse(context.request(), 404, "There is no route " + context.request().path() + "."));
    router.errorHandler(
        405,
        context ->
            refuse(
                context.request(),
                405,
                context.request().path() + " does not take " + context.request().method() + "."));
  }

  boolean fits(String path) {
    return prefix.matcher(path).lookingAt();
  }

  void handle(HttpServerRequest request) {
    Optional<String> objection = ForeignPages.objection(request, loopbackOnly);
    if (objection.isPresent()) {
      refuse(request, 403, objection.get());
    } else if (BAD_ESCAPE.matcher(request.uri()).find()) {
      refuse(
          request, 400, "The request's address has a % that two hexadecimal digits do not follow.");
    } else {
      router.handle(request);
    }
  }

  private void refuse(HttpServerRequest request, int status, String message) {
    protocol.render(status, message).send(request.response());
  }
}
