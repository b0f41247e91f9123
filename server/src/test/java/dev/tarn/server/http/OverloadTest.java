package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.tarn.api.error.TarnException;
import dev.tarn.embedded.DataFolder;
import dev.tarn.embedded.FolderOptions;
import dev.tarn.server.auth.Authenticator;
import dev.tarn.server.protocol.tarn.HealthProtocol;
import dev.tarn.server.protocol.tarn.TarnProtocol;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class OverloadTest {
  @TempDir Path data;

  private final CountDownLatch release = new CountDownLatch(1);

  @Test
  @Timeout(120)
  void whatDoesNotFitTheQueueIsRefusedAtOnceAndLivenessIsStillAnswered() throws Exception {
    Binding loopback = new Binding(InetAddress.getLoopbackAddress(), 0, null, Proxies.NONE);

    try (DataFolder folder = DataFolder.open(data, FolderOptions.NONE);
        HttpListener listener =
            HttpListener.start(
                loopback,
                folder.lakehouse(),
                new Authenticator(false, folder.lakehouse().signIns(), null),
                List.of(new HealthProtocol(), new Stuck()),
                null)) {
      URI url = URI.create(listener.url());
      HttpClient http = HttpClient.newHttpClient();
      try {
        // A request keeps its place when its client leaves, so few sockets are open at a time.
        for (int i = 0; i < Workers.THREADS + Workers.QUEUE; i++) {
          try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket
                .getOutputStream()
                .write("GET /stuck HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
          }
        }
        assertThat(
                http.send(
                        HttpRequest.newBuilder(url.resolve("/api/health/live")).build(),
                        HttpResponse.BodyHandlers.discarding())
                    .statusCode())
            .isEqualTo(200);
        HttpResponse<String> refused =
            http.send(
                HttpRequest.newBuilder(url.resolve("/stuck")).build(),
                HttpResponse.BodyHandlers.ofString());

        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.headers().firstValue("Retry-After")).contains("1");
      } finally {
        release.countDown();
      }
    }
  }

  /** A protocol whose one route waits to be released. */
  private final class Stuck implements Protocol {
    private final Protocol errors = new TarnProtocol();

    @Override
    public String name() {
      return "stuck";
    }

    @Override
    public List<String> prefixes() {
      return List.of("/stuck");
    }

    @Override
    public void addRoutes(Routes routes) {
      routes.add(
          "GET",
          "",
          call -> {
            assertThatCode(release::await).doesNotThrowAnyException();
            return Reply.empty(204);
          });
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
}
