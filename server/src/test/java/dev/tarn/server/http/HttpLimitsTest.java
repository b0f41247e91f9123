package dev.tarn.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.embedded.DataFolder;
import dev.tarn.embedded.FolderOptions;
import dev.tarn.server.auth.Authenticator;
import dev.tarn.server.protocol.iceberg.IcebergProtocol;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Clients that stall or send much, on a server that reckons with a small heap. */
@Timeout(60)
class HttpLimitsTest {
  private static final long HEAP = 32 << 20;
  private static final Duration NEVER = Duration.ofHours(1);
  private static final String TOKENS = "/iceberg/v1/oauth/tokens";
  private static final String NAMESPACES = "/iceberg/v1/main/namespaces";
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  @TempDir Path data;

  private final List<Socket> sockets = new ArrayList<>();
  private DataFolder folder;
  private HttpListener listener;
  private String token;

  @AfterEach
  void stop() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    listener.close();
    folder.close();
  }

  @Test
  void strangersWhoStallCrowdOutOnlyEachOther() throws IOException {
    start(NEVER);

    assertThat(status(stall(TOKENS, "none", 16_000_000, 1))).isEqualTo(413);
    assertThat(status(stall(NAMESPACES, "tarn_guessed", 16_000_000, 1))).isEqualTo(401);
    Socket first = stall(TOKENS, "none", 40_000, 39_000);
    for (int i = 0; i < 100; i++) {
      stall(i % 2 == 0 ? TOKENS : NAMESPACES, "tarn_guessed", 40_000, 39_000);
    }

    assertThat(status(first)).isEqualTo(503);
    assertThat(post(TOKENS, "grant_type=client_credentials&client_secret=" + token).join())
        .isEqualTo(200);
    assertThat(post(NAMESPACES, namespace("small", "x")).join()).isEqualTo(200);
    assertThat(post(NAMESPACES, namespace("large", "x".repeat(1 << 20))).join()).isEqualTo(200);
  }

  @Test
  void largeBodiesTakeTurnsAndOneThatWouldNotFitOnceParsedIsRefused() throws IOException {
    start(NEVER);
    // It takes all the room there is, and must give that back when it leaves.
    stall(NAMESPACES, token, Bodies.MAX_BYTES, 15 << 20).close();

    // Each comes in chunks, of no known length, and only one fits at a time.
    List<CompletableFuture<Integer>> posts =
        IntStream.range(0, 5)
            .mapToObj(i -> post(NAMESPACES, namespace("n" + i, "x".repeat(1 << 20))))
            .toList();

    assertThat(posts).map(CompletableFuture::join).containsOnly(200);
    assertThat(post(NAMESPACES, "[" + "{},".repeat(300_000) + "{}]").join()).isEqualTo(413);
    assertThat(post(NAMESPACES, " ".repeat(17 << 20)).join()).isEqualTo(413);
    assertThat(post(NAMESPACES, namespace("last", "x".repeat(1 << 20))).join()).isEqualTo(200);
  }

  @Test
  void aClientThatKeepsTheServerWaitingIsCutOff() throws IOException {
    start(Duration.ofSeconds(1));
    Socket silent = send("");
    Socket body = stall(NAMESPACES, token, 100, 1);
    Socket idle = send("GET /iceberg/v1/config HTTP/1.1\r\nHost: localhost\r\n\r\n");
    Socket trickling = send("GET /iceberg/v1/config HTTP/1.1\r\nHost: ");

    assertThatThrownBy(
            () -> {
              while (true) {
                trickling.getOutputStream().write('a');
                Thread.sleep(100);
              }
            })
        .isInstanceOf(IOException.class);
    assertThat(untilClosed(silent)).isEmpty();
    assertThat(untilClosed(body)).startsWith("HTTP/1.1 408");
    assertThat(untilClosed(idle)).startsWith("HTTP/1.1 401");
  }

  @Test
  void theQuietestConnectionMakesWayForOneTooMany() throws IOException {
    start(NEVER);
    Socket first = send("GET /");
    for (int i = 0; i < 256; i++) {
      send("GET /");
    }

    assertThat(untilClosed(first)).isEmpty();
    assertThat(post(NAMESPACES, namespace("n", "x")).join()).isEqualTo(200);
    assertThat(status(send("GET / HTTP/1.1\r\n" + "a:\r\n".repeat(101) + "a"))).isEqualTo(431);
  }

  @Test
  void requestsThatAreSentAheadOfTheirAnswersAreAllAnswered() throws IOException {
    start(NEVER);
    String request =
        "GET /%s HTTP/1.1\r\nHost: localhost\r\n".formatted("iceberg/" + "a".repeat(30_000));
    Socket eager = send("");
    var unused =
        CompletableFuture.runAsync(
            () ->
                write(
                    eager, (request + "\r\n").repeat(499) + request + "Connection: close\r\n\r\n"));

    assertThat(untilClosed(eager).split("HTTP/1.1 404", -1)).hasSize(501);
  }

  private void start(Duration patience) {
    folder = DataFolder.open(data, FolderOptions.NONE);
    token = folder.lakehouse().signIns().ensureAdministrator().orElseThrow();
    listener =
        HttpListener.start(
            new Binding(InetAddress.getLoopbackAddress(), 0, null, Proxies.NONE),
            folder.lakehouse(),
            new Authenticator(true, folder.lakehouse().signIns(), null),
            List.of(new IcebergProtocol()),
            null,
            new HttpLimits(HEAP, patience, patience.multipliedBy(3)));
  }

  private static String namespace(String name, String value) {
    return "{\"namespace\":[\"%s\"],\"properties\":{\"k\":\"%s\"}}".formatted(name, value);
  }

  private CompletableFuture<Integer> post(String path, String body) {
    return HTTP.sendAsync(
            HttpRequest.newBuilder(URI.create(listener.url() + path))
                .header("Authorization", "Bearer " + token)
                .POST(
                    HttpRequest.BodyPublishers.ofInputStream(
                        () -> new ByteArrayInputStream(body.getBytes(UTF_8))))
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .thenApply(HttpResponse::statusCode);
  }

  /** Sends only the start of a body. */
  private Socket stall(String path, String bearer, int declared, int sent) throws IOException {
    return send(
        "POST %s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %s\r\n\r\n%s"
            .formatted(path, bearer, declared, "a".repeat(sent)));
  }

  private Socket send(String text) throws IOException {
    Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(listener.url()).getPort());
    sockets.add(socket);
    socket.setSoTimeout(50_000);
    write(socket, text);
    return socket;
  }

  private static void write(Socket socket, String text) {
    try {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  private static int status(Socket socket) throws IOException {
    String line =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
    return Integer.parseInt(line.split(" ", -1)[1]);
  }

  private static String untilClosed(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }
}
