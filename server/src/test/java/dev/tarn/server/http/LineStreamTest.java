package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.api.error.ForbiddenException;
import dev.tarn.api.error.TarnException;
import dev.tarn.embedded.DataFolder;
import dev.tarn.embedded.FolderOptions;
import dev.tarn.server.auth.Authenticator;
import dev.tarn.server.protocol.tarn.TarnProtocol;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class LineStreamTest {
  private static final String LAST_CHUNK = "\r\n0\r\n\r\n";

  private static volatile Lines lines;
  private static DataFolder folder;
  private static HttpListener listener;

  @BeforeAll
  static void start(@TempDir Path data) {
    folder = DataFolder.open(data, FolderOptions.NONE);
    listener =
        HttpListener.start(
            new Binding(InetAddress.getLoopbackAddress(), 0, null, Proxies.NONE),
            folder.lakehouse(),
            new Authenticator(false, folder.lakehouse().signIns(), null),
            List.of(new Streaming(new TarnProtocol())),
            null,
            new HttpLimits(32 << 20, Duration.ofSeconds(20), Duration.ofMillis(500)));
  }

  @AfterAll
  static void stop() {
    listener.close();
    folder.close();
  }

  @Test
  void aFailureIsARefusalOrTheLastLineOrABrokenAnswer() throws IOException {
    assertThat(answer(out -> out.write("[1]\n".getBytes(UTF_8))))
        .startsWith("HTTP/1.1 200")
        .endsWith("[1]\n" + LAST_CHUNK);
    assertThat(answer(failingAfter(""))).startsWith("HTTP/1.1 403");
    assertThat(answer(failingAfter("[1]\n")))
        .endsWith("{\"error\":{\"reason\":\"FORBIDDEN\",\"message\":\"No.\"}}\n" + LAST_CHUNK);
    assertThat(answer(failingAfter("[1"))).contains("[1").doesNotEndWith(LAST_CHUNK);
  }

  @Test
  void workStopsWhenItsClientLeaves() throws IOException {
    CompletableFuture<Boolean> begun = new CompletableFuture<>();
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    Socket client =
        ask(
            out -> {
              out.whenGone(() -> stopped.complete(true));
              begun.complete(true);
              stopped.join();
            });

    begun.join();
    client.close();

    assertThat(stopped.join()).isTrue();
  }

  @Test
  void aClientThatTakesNothingIsCutOff() throws IOException {
    CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    byte[] line = ("[]".repeat(2000) + "\n").getBytes(UTF_8);
    try (Socket client =
        ask(
            out -> {
              out.whenGone(() -> stopped.complete(true));
              while (true) {
                out.write(line);
              }
            })) {
      stopped.join();

      assertThat(new String(client.getInputStream().readAllBytes(), UTF_8).endsWith(LAST_CHUNK))
          .isFalse();
    }
  }

  private static Lines failingAfter(String text) {
    return out -> {
      out.write(text.getBytes(UTF_8));
      throw new ForbiddenException("No.");
    };
  }

  private static String answer(Lines work) throws IOException {
    try (Socket client = ask(work)) {
      return new String(client.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static Socket ask(Lines work) throws IOException {
    lines = work;
    Socket client =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(listener.url()).getPort());
    client
        .getOutputStream()
        .write(
            "GET /api/tarn/v1/lines HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
                .getBytes(UTF_8));
    return client;
  }

  private record Streaming(Protocol tarn) implements Protocol {
    @Override
    public String name() {
      return tarn.name();
    }

    @Override
    public List<String> prefixes() {
      return tarn.prefixes();
    }

    @Override
    public void addRoutes(Routes routes) {
      routes.add("GET", "/lines", call -> Reply.lines(lines));
    }

    @Override
    public Reply render(TarnException failure) {
      return tarn.render(failure);
    }

    @Override
    public Reply render(int status, String message) {
      return tarn.render(status, message);
    }
  }
}
