package dev.tarn.acceptance.providers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;

/** Unity Catalog's own server, with authorization on. */
final class UnityService extends JavaService {

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  UnityService() {
    super("unity");
  }

  String url() {
    return "http://" + address();
  }

  String token() throws IOException {
    start();
    return Files.readString(folder.resolve("etc/conf/token.txt")).strip();
  }

  /** Sends a request that must succeed. Its JSON may have single quotes. */
  void send(String method, String path, String json) throws Exception {
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(
                    URI.create(
                        url() + (path.startsWith("/api") ? "" : "/api/2.1/unity-catalog") + path))
                .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"')))
                .header("Content-Type", "application/json")
                .header("Authorization", "Bearer " + token())
                .build(),
            HttpResponse.BodyHandlers.ofString());
    assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 204);
  }

  @Override
  void launch() throws Exception {
    Files.createDirectories(folder.resolve("etc/conf"));
    serve(List.of("dev.tarn.acceptance.unityserver.LoopbackUnity", Integer.toString(port)));
  }
}
