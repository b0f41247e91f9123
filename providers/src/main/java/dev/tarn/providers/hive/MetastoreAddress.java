package dev.tarn.providers.hive;

import dev.tarn.providers.source.CatalogProperties;
import dev.tarn.providers.source.Timeouts;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Where a metastore is, and how long it may take to answer. */
public record MetastoreAddress(List<URI> uris, int timeoutSeconds) {
  private static final String TIMEOUT = "hive.metastore.client.socket.timeout";
  private static final String EXAMPLE = "thrift://localhost:9083";
  private static final int DEFAULT_PORT = 9083;

  /** Reads the addresses in the property {@code name}. */
  public static MetastoreAddress of(CatalogProperties properties, String name) {
    requirePlain(properties);
    List<URI> uris = new ArrayList<>();
    for (String text : properties.required(name, EXAMPLE).split(",", -1)) {
      uris.add(
          parse(text.strip())
              .orElseThrow(
                  () ->
                      properties.invalid(
                          name, "must be addresses such as " + EXAMPLE + ", separated by commas")));
    }
    String timeout = properties.bypassed().getOrDefault(TIMEOUT, Timeouts.ANSWER_SECONDS + "s");
    if (!timeout.matches("[1-9]\\d{0,5}s?")) {
      throw properties.invalid(TIMEOUT, "must be a number of seconds, such as 30s");
    }
    return new MetastoreAddress(uris, Integer.parseInt(timeout.replace("s", "")));
  }

  /** A definition that asks for authentication must not be served without it. */
  private static void requirePlain(CatalogProperties properties) {
    properties
        .all()
        .forEach(
            (name, value) -> {
              boolean switchedOn =
                  value.equalsIgnoreCase("true")
                      && name.matches(
                          ".*(metastore\\.(sasl\\.enabled|use\\.SSL)|impersonation-enable)");
              if (switchedOn || name.endsWith("kerberos.principal")) {
                throw properties.invalid(
                    name,
                    "cannot be met: Tarn reaches a metastore without Kerberos, TLS or impersonation");
              }
            });
  }

  private static Optional<URI> parse(String text) {
    try {
      URI uri = new URI(text);
      if (!"thrift".equals(uri.getScheme())
          || uri.getHost() == null
          || uri.getUserInfo() != null
          || uri.getPort() > 65535) {
        return Optional.empty();
      }
      int port = uri.getPort() < 0 ? DEFAULT_PORT : uri.getPort();
      return Optional.of(new URI("thrift", null, uri.getHost(), port, null, null, null));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }
}
