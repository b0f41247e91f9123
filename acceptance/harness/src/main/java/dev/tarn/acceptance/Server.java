package dev.tarn.acceptance;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A packaged server that is running. {@link Shell#serve} starts one, and closing kills it. */
public final class Server implements AutoCloseable {
  private static final Pattern READY = Pattern.compile("Tarn is serving .* at (http://\\S+)");
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Child child;
  private final String url;
  private @Nullable String token;

  /** The status and the body of an HTTP response. */
  public record Answer(int status, String body) {}

  Server(Child child) {
    String line = child.awaitFirstLine();
    Matcher ready = READY.matcher(line);
    if (!ready.matches()) {
      child.kill();
      throw new AssertionError("The server did not announce itself, but said: " + line);
    }
    this.child = child;
    this.url = ready.group(1);
  }

  /** Such as {@code http://127.0.0.1:40123}, with no slash at the end. */
  public String url() {
    return url;
  }

  /**
   * Waits for the token that a first start with {@code --auth} prints, and sends it from now on.
   */
  public String signInAsAdministrator() {
    String line = child.awaitLineWith("administrator's token");
    token = line.substring(line.lastIndexOf(' ') + 1);
    return token;
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  public Answer post(String path, String json) {
    return send("POST", path, json);
  }

  /**
   * Sends one request.
   *
   * @throws UncheckedIOException if no answer comes
   */
  public Answer send(String method, String path, String json) {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(url + path))
            .method(method, HttpRequest.BodyPublishers.ofString(json))
            .header("Content-Type", "application/json")
            .timeout(PATIENCE);
    HttpRequest request =
        (token == null ? builder : builder.header("Authorization", "Bearer " + token)).build();
    try {
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted during " + request, e);
    }
  }

  /** Sends SIGTERM, and waits for the end. */
  public Outcome stop() {
    child.terminate();
    return child.awaitEnd();
  }

  /** Sends SIGKILL, and waits for the end. */
  public Outcome kill() {
    child.kill();
    return child.awaitEnd();
  }

  /** Sends SIGKILL to its worker processes. */
  public void killWorkers() {
    child.killChildren();
  }

  @Override
  public void close() {
    kill();
  }
}
