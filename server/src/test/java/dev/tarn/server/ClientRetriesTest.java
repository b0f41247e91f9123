package dev.tarn.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.tarn.api.ServerOptions;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.UnavailableException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The client against a socket that misbehaves in a known way. */
class ClientRetriesTest {
  private static final String BUSY = "{\"reason\":\"UNAVAILABLE\",\"message\":\"Busy.\"}";

  private final AtomicInteger requests = new AtomicInteger();

  private HttpServer server;

  @AfterEach
  void stop() {

    server.stop(0);
  }

  @Test
  void aChangeIsRepeatedWhileTheServerSaysThatItIsBusy() throws IOException {
    ServerOptions options =
        serve(
            exchange ->
                answer(exchange, requests.get() < 3 ? 503 : 200, requests.get() < 3 ? BUSY : "{}"));

    Tarn.connect(options).metalakes().setInUse("lake", true);

    assertThat(requests).hasValue(3);
  }

  @Test
  void retriesEnd() throws IOException {
    ServerOptions options = serve(exchange -> answer(exchange, 503, BUSY));

    assertThatThrownBy(() -> Tarn.connect(options.withRetries(1)).metalakes().load("lake"))
        .isInstanceOf(UnavailableException.class)
        .hasMessage("Busy.");
    assertThat(requests).hasValue(2);
  }

  @Test
  void aChangeWhoseAnswerIsLostIsNotRepeated() throws IOException {
    ServerOptions options = serve(HttpExchange::close);

    assertThatThrownBy(() -> Tarn.connect(options).metalakes().setInUse("lake", true))
        .isInstanceOf(OutcomeUnknownException.class);
    assertThat(requests).hasValue(1);
  }

  @Test
  void aSilentServerTimesOut() throws IOException {
    ServerOptions options =
        serve(exchange -> {}).withTimeouts(Duration.ofSeconds(10), Duration.ofMillis(200));

    assertThatThrownBy(() -> Tarn.connect(options).metalakes().load("lake"))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContaining("timed out");
    assertThat(requests).hasValueLessThan(2);
  }

  private ServerOptions serve(HttpHandler handler) throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.getRequestBody().readAllBytes();
          handler.handle(exchange);
        });
    server.start();
    return ServerOptions.of("http://127.0.0.1:" + server.getAddress().getPort());
  }

  private static void answer(HttpExchange exchange, int status, String body) throws IOException {
    exchange.sendResponseHeaders(status, body.length());
    try (OutputStream out = exchange.getResponseBody()) {
      out.write(body.getBytes(UTF_8));
    }
  }
}
