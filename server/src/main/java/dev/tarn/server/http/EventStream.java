package dev.tarn.server.http;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.function.Function;

/**
 * Goes on with a stream of events. No worker waits for it, and a slow reader is sent nothing until
 * it has taken what came before.
 */
final class EventStream {
  private static final Duration POLL = Duration.ofMillis(200);

  /**
   * After so many polls with nothing to tell, a comment keeps proxies from closing the connection.
   */
  private static final int QUIET_POLLS = 75;

  private final Exchange exchange;
  private final Function<Function<Call, Reply>, Future<Reply>> run;
  private int quiet;

  private EventStream(Exchange exchange, Function<Function<Call, Reply>, Future<Reply>> run) {
    this.exchange = exchange;
    this.run = run;
  }

  /** Sends the parts that follow the first, if there are any. */
  static void follow(
      Exchange exchange, Reply first, Function<Function<Call, Reply>, Future<Reply>> run) {
    if (first.next() != null) {
      EventStream stream = new EventStream(exchange, run);
      exchange.request().connection().shutdownHandler(stopping -> stream.end());
      stream.ask(first.next());
    }
  }

  private void ask(Function<Call, Reply> part) {
    if (!exchange.isOver()) {
      run.apply(part).onSuccess(this::send);
    }
  }

  /**
   * A failure ends the stream. The client comes back with the last id that it got, and is then told
   * why.
   */
  private void send(Reply part) {
    Function<Call, Reply> next = part.next();
    if (next == null || exchange.isOver()) {
      end();
    } else if (part.body().length() > 0 || ++quiet == QUIET_POLLS) {
      quiet = 0;
      exchange
          .request()
          .response()
          .write(part.body().length() > 0 ? part.body() : Buffer.buffer(":\n\n"))
          .onSuccess(written -> ask(next));
    } else {
      requireNonNull(Vertx.currentContext()).owner().setTimer(POLL.toMillis(), timer -> ask(next));
    }
  }

  private void end() {
    if (!exchange.isOver()) {
      exchange.request().response().end();
    }
  }
}
