package dev.tarn.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real server on a free loopback port, and plain HTTP to it. */
public final class TestServer implements AutoCloseable {
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final TarnServer server;

  /** What the server said. */
  public record Answer(int status, JsonNode json, HttpHeaders headers) {
    public String text(String pointer) {
      return json.at(pointer).asText();
    }

    public List<String> all(String field) {
      return json.findValuesAsText(field);
    }
  }

  public TestServer(Path data) {
    server =
        TarnServer.start(
            Settings.load(null, Map.of(), Map.of("data", data.toString(), "port", "0")));
  }

  public String url() {
    return server.url();
  }

  public Answer call(String request) {
    return call(request, "");
  }

  /** Sends a request such as {@code "GET /api/version"}. The body's single quotes become double. */
  public Answer call(String request, String body, String... headers) {
    return send(request, body.replace('\'', '"'), headers);
  }

  /** Like {@link #call}, with the body as it is. */
  public Answer send(String request, String body, String... headers) {
    String[] line = request.split(" ", 2);
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(url() + line[1]))
            .method(line[0], HttpRequest.BodyPublishers.ofString(body));
    for (int i = 0; i < headers.length; i += 2) {
      builder.header(headers[i], headers[i + 1]);
    }
    HttpResponse<byte[]> response =
        HTTP.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    return new Answer(
        response.statusCode(), Json.parse(response.body(), "The answer"), response.headers());
  }

  /** Like {@link #call}, for a request that must succeed. */
  public Answer ok(String request, String body) {
    Answer answer = call(request, body);
    assertThat(answer.status()).as("%s gave %s", request, answer.json()).isBetween(200, 204);
    return answer;
  }

  public Answer ok(String request) {
    return ok(request, "");
  }

  @Override
  public void close() {
    server.close();
  }
}
