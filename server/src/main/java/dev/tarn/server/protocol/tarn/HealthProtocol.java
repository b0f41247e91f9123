package dev.tarn.server.protocol.tarn;

import dev.tarn.api.error.TarnException;
import dev.tarn.json.Json;
import dev.tarn.server.http.Call;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Reply;
import dev.tarn.server.http.Routes;
import java.util.List;

/** What an operator's probes ask: whether the server is up, and whether it can read its store. */
public final class HealthProtocol implements Protocol {
  private static final Reply UP = Reply.json(200, Json.object().put("status", "up"));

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
    routes.immediate("/live", call -> UP);
    routes.open("GET", "/ready", HealthProtocol::ready);
    routes.open("GET", "", HealthProtocol::ready);
  }

  /** The reason is left out, since it names the store and anyone may ask. */
  @Override
  public Reply render(TarnException failure) {
    return Reply.json(503, Json.object().put("status", "down"));
  }

  @Override
  public Reply render(int status, String message) {
    return Reply.json(status, Json.object().put("message", message));
  }

  private static Reply ready(Call call) {
    call.tarn().activity().position();
    return UP;
  }
}
