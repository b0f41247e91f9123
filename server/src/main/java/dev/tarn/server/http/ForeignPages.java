package dev.tarn.server.http;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps web pages out. A page from anywhere can make a browser send requests to loopback: either
 * across origins, or under the page's own host name once that resolves to loopback.
 */
final class ForeignPages {
  private static final Pattern LOOPBACK =
      Pattern.compile(
          "(localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1])(:\\d+)?",
          Pattern.CASE_INSENSITIVE);

  private final boolean loopbackOnly;

  /** The last host that passed, since nearly every request has the same. */
  private volatile String passed = "localhost";

  /**
   * With {@code loopbackOnly}, being on this machine is all that a caller needs, so the host must
   * say so.
   */
  ForeignPages(boolean loopbackOnly) {
    this.loopbackOnly = loopbackOnly;
  }

  /** Why a request is refused, if it is. */
  @Nullable String objection(HttpServerRequest request) {
    String host = request.getHeader(HttpHeaders.HOST);
    if (loopbackOnly && host != null && !host.equals(passed)) {
      if (!LOOPBACK.matcher(host).matches()) {
        return "This server answers only to localhost and loopback addresses, not to '"
            + host
            + "'.";
      }
      passed = host;
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    boolean foreign =
        origin != null
            && !origin.equalsIgnoreCase("http://" + host)
            && !origin.equalsIgnoreCase("https://" + host);
    return foreign ? "This server takes no requests from pages of another origin." : null;
  }
}
