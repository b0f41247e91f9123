package dev.tarn.server.protocol.tarn;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.api.error.TarnException;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Prometheus's scrapes. */
public final class MetricsProtocol implements Protocol {
  private final Protocol errors = new TarnProtocol();

  @Override
  public String name() {
    return "metrics";
  }

  @Override
  public List<String> prefixes() {
    return List.of("/metrics");
  }

  @Override
  public void addRoutes(Routes routes) {
    routes.add(
        "GET",
        "",
        call ->
            Reply.of(
                200,
                "text/plain; version=0.0.4; charset=utf-8",
                call.metrics().scrape().getBytes(UTF_8)));
  }

  @Override
  public Reply render(TarnException failure) {
    return errors.render(failure);
  }

  @Override
  public Reply render(int status, String message) {
    return errors.render(status, message);
  }
}
