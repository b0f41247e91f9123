package dev.tarn.server.http;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.json.RowLines;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.impl.ConnectionBase;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes {@link Lines} from their thread to the event loop, one write ahead of the client. */
final class LineStream extends Lines.Client {
  /** So often an empty line tells the client and its proxies that the work goes on. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /** The first one waits longer, since it settles the status, and errors should have their own. */
  private static final Duration FIRST_HEARTBEAT = Duration.ofSeconds(5);

  private final Exchange exchange;
  private final Reply reply;
  private final Streams streams;
  private final Function<Reply, Future<Void>> sendFirst;
  private final Protocol protocol;
  private final Function<Throwable, TarnException> explain;
  private final Context loop = requireNonNull(Vertx.currentContext());
  private final CompletableFuture<Boolean> gone = new CompletableFuture<>();

  // These belong to the event loop.
  private long beats;
  private boolean begun;
  private boolean inLine;
  private boolean quiet = true;
  private long timer;

  // These belong to the stream's thread.
  private CompletableFuture<Void> written = CompletableFuture.completedFuture(null);
  private long patience;

  /** {@code explain} logs a failure, and gives what the client is told of it. */
  LineStream(
      Exchange exchange,
      Reply reply,
      Streams streams,
      Protocol protocol,
      Function<Reply, Future<Void>> sendFirst,
      Function<Throwable, TarnException> explain) {
    this.exchange = exchange;
    this.reply = reply;
    this.streams = streams;
    this.protocol = protocol;
    this.sendFirst = sendFirst;
    this.explain = explain;
    this.patience = streams.limits().idle().toNanos();
  }

  /** Called on the event loop. */
  void start(Lines lines) {
    if (exchange.isOver()) {
      return;
    }
    exchange.request().response().closeHandler(closed -> gone.complete(true));
    timer = loop.owner().setPeriodic(HEARTBEAT.toMillis(), tick -> beat());
    try {
      streams.begin(() -> run(lines));
    } catch (UnavailableException full) {
      end(full);
    }
  }

  @Override
  public void whenGone(Runnable stop) {
    var unused =
        gone.thenAccept(
            left -> {
              if (left) {
                streams.stop(stop);
              }
            });
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0) {
      return;
    }
    awaitClient();
    // Taking bytes earns time, so only a client that is slow for long runs out of it.
    patience =
        Math.min(patience, streams.limits().idle().toNanos())
            + HttpLimits.timeFor(length).toNanos();
    Buffer part = Buffer.buffer(length).appendBytes(bytes, offset, length);
    CompletableFuture<Void> done = new CompletableFuture<>();
    written = done;
    loop.runOnContext(
        now -> {
          quiet = false;
          send(part).onComplete(done::complete, done::completeExceptionally);
        });
  }

  private void run(Lines lines) {
    Throwable failure = null;
    try {
      lines.writeTo(this);
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    }
    Throwable outcome = failure;
    try {
      awaitClient();
    } catch (IOException e) {
      // The connection is closed by now, which the end finds.
    }
    onLoop(() -> end(outcome));
  }

  private void awaitClient() throws IOException {
    long start = System.nanoTime();
    try {
      written.get(patience, TimeUnit.NANOSECONDS);
    } catch (InterruptedException | ExecutionException | TimeoutException e) {
      gone.complete(true);
      onLoop(this::cut);
      throw new IOException("The client has left, or takes its rows too slowly", e);
    } finally {
      patience -= System.nanoTime() - start;
    }
  }

  private void onLoop(Runnable step) {
    try {
      loop.runOnContext(now -> step.run());
    } catch (RejectedExecutionException e) {
      // The server has stopped, and closed the connection.
    }
  }

  private Future<Void> send(Buffer part) {
    if (exchange.isOver()) {
      return Future.failedFuture("The request is over");
    }
    inLine = part.getByte(part.length() - 1) != '\n';
    boolean first = !begun;
    begun = true;
    return first
        ? sendFirst.apply(reply.withBody(part))
        : exchange.request().response().write(part);
  }

  private void beat() {
    boolean due = ++beats >= FIRST_HEARTBEAT.dividedBy(HEARTBEAT) || begun;
    if (due && quiet && !inLine && !exchange.isOver()) {
      send(Buffer.buffer("\n"));
    }
    quiet = true;
  }

  private void end(@Nullable Throwable failure) {
    loop.owner().cancelTimer(timer);
    if (!gone.complete(false) || exchange.isOver()) {
      return;
    }
    exchange.moved();
    if (failure == null) {
      if (!begun) {
        send(Buffer.buffer("\n"));
      }
      exchange.request().response().end();
      return;
    }
    TarnException told = explain.apply(failure);
    if (!begun) {
      var unused = sendFirst.apply(protocol.render(told));
    } else if (inLine) {
      cut();
    } else {
      exchange.request().response().end(Buffer.buffer(RowLines.failure(told)));
    }
  }

  /** Without the chunk that ends an answer, and without waiting for the client to take the rest. */
  private void cut() {
    var unused = ((ConnectionBase) exchange.request().connection()).channelHandlerContext().close();
  }
}
