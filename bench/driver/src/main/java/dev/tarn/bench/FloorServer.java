package dev.tarn.bench;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;

/** Tarn's HTTP stack with nothing behind it: every request gets the same 2 KB. */
public final class FloorServer {
  private FloorServer() {}

  /** Takes a port. */
  public static void main(String[] arguments) {
    Buffer answer = Buffer.buffer('"' + "x".repeat(2046) + '"');
    Vertx.vertx()
        .createHttpServer(
            new HttpServerOptions()
                .setHttp2ClearTextEnabled(false)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false))
        .requestHandler(
            request ->
                request
                    .response()
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                    .end(answer))
        .listen(Integer.parseInt(arguments[0]), "127.0.0.1")
        .await();
  }
}
