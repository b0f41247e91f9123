package dev.tarn.server.http;

import io.vertx.core.http.HttpServerRequest;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Keeps web pages out. A page from anywhere can make a browser send requests to loopback: either
 * across origins, or under the page's own host name once that resolves to loopback.
 */
final class ForeignPages {
  private static final Pattern LOOPBACK =
      Pattern.compile(
          "(localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?",
          Pattern.CASE_INSENSITIVE);

  private ForeignPages() {}

  /**
   * Why a request is refused, if it is.
   *
   * @param loopbackOnly whether being on this machine is all that a caller needs
   */
  static Optional<String> objection(HttpServerRequest request, boolean loopbackOnly) {
    String host = request.getHeader("Host");
    if (loopbackOnly && host != null && !LOOPBACK.matcher(host).matches()) {
      return Optional.of(
          "This server answers only to localhost and loopback addresses, not to '" + host + "'.");
    }
    String origin = request.getHeader("Origin");
    if (origin != null
        && !origin.equalsIgnoreCase("http://" + host)
        && !origin.equalsIgnoreCase("https://" + host)) {
      return Optional.of("This server takes no requests from pages of another origin.");
    }
    return Optional.empty();
  }
}
