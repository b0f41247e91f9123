package dev.tarn.server.protocol.tarn;

import dev.tarn.api.PageRequest;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;

/** Says whether the server is up and can read its store. */
public final class HealthProtocol implements Protocol {
  @Override
  public String name() {
    return "health";
  }

  @Override
  public List<String> prefixes() {
    return List.of("/api/health");
  }

  @Override
  public void addRoutes(Routes routes) {
    routes.open(
        "GET",
        "",
        call -> {
          call.tarn().metalakes().list(new PageRequest(null, 1));
          return Reply.json(200, Json.object().put("status", "up"));
        });
  }

  @Override
  public Reply render(TarnException failure) {
    return Reply.json(
        503, Json.object().put("status", "down").put("message", failure.getMessage()));
  }

  @Override
  public Reply render(int status, String message) {
    return Reply.json(status, Json.object().put("message", message));
  }
}
