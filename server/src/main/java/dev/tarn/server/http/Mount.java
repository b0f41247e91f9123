package dev.tarn.server.http;

import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One protocol's routes under one of its prefixes. */
final class Mount {
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  private final Protocol protocol;
  private final String[] prefix;
  private final List<Endpoint> endpoints;

  Mount(Protocol protocol, String prefix, Services services) {
    this.protocol = protocol;
    this.prefix = prefix.split("/", -1);
    this.endpoints =
        Routes.of(protocol).stream()
            .map(route -> new Endpoint(protocol, prefix, route, services))
            .toList();
  }

  /** At the root, a protocol gets only the first segments that its routes have. */
  boolean fits(String[] segments) {
    if (prefix.length == 1) {
      return endpoints.stream().anyMatch(endpoint -> endpoint.startsLike(segments));
    }
    return segments.length >= prefix.length
        && IntStream.range(0, prefix.length)
            .allMatch(i -> prefix[i].startsWith(":") || prefix[i].equals(segments[i]));
  }

  /** Of the routes that fit a request, the first that was added gets it. */
  void handle(Exchange exchange, String[] segments) {
    HttpServerRequest request = exchange.request();
    if (BAD_ESCAPE.matcher(request.uri()).find()) {
      refuse(
          exchange,
          400,
          "The request's address has a % that two hexadecimal digits do not follow.");
      return;
    }
    boolean known = false;
    for (Endpoint endpoint : endpoints) {
      if (endpoint.fits(segments)) {
        if (endpoint.method().equals(request.method())) {
          endpoint.handle(exchange, segments);
          return;
        }
        known = true;
      }
    }
    refuse(
        exchange,
        known ? 405 : 404,
        known
            ? request.path() + " does not take " + request.method() + "."
            : "There is no route " + request.path() + ".");
  }

  void refuse(Exchange exchange, int status, String message) {
    exchange.send(
        protocol.render(status, message), new Exchange.Operation(protocol.name(), "none"), null);
  }
}
