package dev.tarn.providers.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.SourceException;
import dev.tarn.api.error.TarnException;
import dev.tarn.json.Fields;
import dev.tarn.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads JSON from one server. No redirect is followed, so its token goes nowhere else. */
public final class JsonServer {

  private static final int MAX_BYTES = 64 << 20;

  /** What servers answer about a thing or a route that they lack. */
  private static final Set<Integer> ABSENT = Set.of(400, 404, 405, 406, 501);

  private final String url;
  private final @Nullable String authorization;

  private JsonServer(String url, @Nullable String authorization) {
    this.url = url;
    this.authorization = authorization;
  }

  /** The server in the property {@code uri}, less {@code path} if the URL ends with that. */
  public static JsonServer of(CatalogProperties properties, String path) {
    String url = HttpAddress.of(properties, "uri", "http://localhost:8080").replaceFirst("/+$", "");
    if (url.contains("?") || url.contains("#")) {
      throw properties.invalid("uri", "must have no query");
    }
    String authorization =
        properties
            .optional("token")
            .map(token -> "Bearer " + token)
            .or(() -> properties.optional("header.Authorization"))
            .orElse(null);
    if (authorization != null && !authorization.matches("[ -~]+")) {
      throw properties.invalid("token", "may hold only visible ASCII characters");
    }
    return new JsonServer(
        url.endsWith(path) ? url.substring(0, url.length() - path.length()) : url, authorization);
  }

  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public String url() {
    return url;
  }

  public Fields get(String path) {
    Answer answer = ask(path);
    if (answer.status() != HttpURLConnection.HTTP_OK) {
      throw refusal(path, answer);
    }
    return Fields.of(
        answer
            .json()
            .orElseThrow(
                () ->
                    new SourceException(
                        "%s does not answer %s with JSON. Check the address."
                            .formatted(url, path))),
        "answer");
  }

  /** Empty if the server has no such object or route. */
  public Optional<JsonNode> find(String path) {
    Answer answer = ask(path);
    if (ABSENT.contains(answer.status())) {
      return Optional.empty();
    }
    if (answer.status() != HttpURLConnection.HTTP_OK) {
      throw refusal(path, answer);
    }
    return answer.json();
  }

  private record Answer(int status, Optional<JsonNode> json) {}

  private Answer ask(String path) {
    try {
      HttpURLConnection connection =
          (HttpURLConnection) URI.create(url + path).toURL().openConnection();
      connection.setConnectTimeout(Timeouts.CONNECT_SECONDS * 1000);
      connection.setReadTimeout(Timeouts.ANSWER_SECONDS * 1000);
      connection.setInstanceFollowRedirects(false);
      connection.setRequestProperty(
          "Accept", "application/json, application/scim+json, application/vnd.gravitino.v1+json");
      if (authorization != null) {
        connection.setRequestProperty("Authorization", authorization);
      }
      int status = connection.getResponseCode();
      try (InputStream in =
          status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
        byte[] body = in == null ? new byte[0] : in.readNBytes(MAX_BYTES);
        if (body.length == MAX_BYTES) {
          throw new IOException("its answer is larger than 64 MiB");
        }
        return new Answer(status, json(body));
      }
    } catch (IOException e) {
      throw new SourceException(
          "Cannot read from %s (%s). Check the address, and that the server is running."
              .formatted(url, e instanceof UnknownHostException ? "unknown host" : e.getMessage()));
    }
  }

  private TarnException refusal(String path, Answer answer) {
    String said =
        answer
            .json()
            .map(json -> json.findPath("message").asText().lines().findFirst().orElse(""))
            .filter(text -> !text.isBlank())
            .map(text -> " (" + text.substring(0, Math.min(text.length(), 300)) + ")")
            .orElse("");
    String message = "%s answers %s with HTTP %s%s.".formatted(url, path, answer.status(), said);
    return answer.status() == 401 || answer.status() == 403
        ? new ForbiddenException(
            message + " Give the token of its administrator in $TARN_SOURCE_TOKEN.")
        : new SourceException(message);
  }

  private static Optional<JsonNode> json(byte[] body) {
    try {
      return Optional.of(Json.parse(body, "The answer")).filter(JsonNode::isObject);
    } catch (InvalidArgumentException e) {
      return Optional.empty();
    }
  }
}
