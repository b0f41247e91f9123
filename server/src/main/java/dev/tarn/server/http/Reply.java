package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.json.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.util.HashMap;
import java.util.Map;

/** An answer. A body that is not empty is JSON. */
public final class Reply {
  private final int status;
  private final byte[] body;
  private final Map<String, String> headers;

  private Reply(int status, byte[] body, Map<String, String> headers) {
    this.status = status;
    this.body = body;
    this.headers = headers;
  }

  public static Reply json(int status, JsonNode body) {
    return new Reply(status, Json.bytes(body), Map.of());
  }

  /** An answer whose JSON is already text. */
  public static Reply json(int status, String body) {
    return new Reply(status, body.getBytes(UTF_8), Map.of());
  }

  public static Reply empty(int status) {
    return new Reply(status, new byte[0], Map.of());
  }

  public Reply withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new Reply(status, body, more);
  }

  void send(HttpServerResponse response) {
    if (response.ended() || response.closed()) {
      return;
    }
    headers.forEach(response::putHeader);
    if (body.length > 0) {
      response
          .putHeader("Content-Type", "application/json")
          .putHeader("X-Content-Type-Options", "nosniff");
    }
    response.setStatusCode(status).end(Buffer.buffer(body));
  }
}
