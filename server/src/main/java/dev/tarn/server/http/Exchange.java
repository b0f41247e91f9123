package dev.tarn.server.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.FileChannel;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request, from its first line to its answer. It is changed on its event loop only. */
final class Exchange {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);
  private static final CharSequence REQUEST_ID = HttpHeaders.createOptimized("x-request-id");
  private static final Pattern USABLE_ID = Pattern.compile("[\\w.:-]{1,128}");

  /** Ids are this process's own prefix and a count. */
  private static final String PROCESS =
      Integer.toHexString(ThreadLocalRandom.current().nextInt() | Integer.MIN_VALUE) + "-";

  private static final AtomicLong COUNT = new AtomicLong();

  private final HttpServerRequest request;
  private final Consumer<Served> observer;
  private final long start = System.nanoTime();
  private final String id;
  private final Proxies proxies;
  private @Nullable InetAddress client;
  private long movedAt = start;
  private boolean paused;
  private @Nullable Future<Void> sending;

  /**
   * What a route is known by in metrics and logs.
   *
   * @param route such as {@code GET /v1/config}, which names no object
   */
  record Operation(String protocol, String route) {}

  /** A request that has been answered. */
  record Served(
      Exchange exchange, Operation operation, @Nullable String user, int status, long nanos) {}

  Exchange(HttpServerRequest request, Proxies proxies, Consumer<Served> observer) {
    this.proxies = proxies;
    this.request = request;
    this.observer = observer;
    String given = request.getHeader(REQUEST_ID);
    this.id =
        given != null && USABLE_ID.matcher(given).matches()
            ? given
            : PROCESS + COUNT.incrementAndGet();
  }

  HttpServerRequest request() {
    return request;
  }

  String id() {
    return id;
  }

  /** Who is calling, behind any proxies that are trusted. */
  InetAddress client() {
    if (client == null) {
      client = proxies.clientOf(request);
    }
    return client;
  }

  /** Reads no more of the request until it is resumed or answered. */
  void pause() {
    paused = true;
    request.pause();
  }

  void resume() {
    if (paused) {
      paused = false;
      moved();
      request.resume();
    }
  }

  boolean isPaused() {
    return paused;
  }

  boolean isAwaitingBody() {
    return !paused && !request.isEnded();
  }

  void moved() {
    movedAt = System.nanoTime();
  }

  /** The {@link System#nanoTime} of the request's latest bytes, or else of its answer. */
  long movedAt() {
    return movedAt;
  }

  /** The size of the answer, until the client has taken it. */
  long bytesInFlight() {
    return sending == null || sending.isComplete() ? 0 : request.response().bytesWritten();
  }

  boolean isOver() {
    return request.response().ended() || request.response().closed();
  }

  /** Sends an answer, or the first part of one, and completes when that is written. */
  Future<Void> send(Reply reply, Operation operation, @Nullable String user) {
    FileChannel file = reply.file();
    Future<Void> written =
        isOver() ? Future.failedFuture("The request is over") : write(reply, operation, user);
    return file == null ? written : written.onComplete(outcome -> close(file));
  }

  private Future<Void> write(Reply reply, Operation operation, @Nullable String user) {
    HttpServerResponse response = request.response().setStatusCode(reply.status());
    response.headers().addAll(reply.headers()).add(REQUEST_ID, id);
    if (reply.status() == 503) {
      response.putHeader(HttpHeaders.RETRY_AFTER, "1");
    } else if (reply.status() == 401) {
      response.putHeader("WWW-Authenticate", "Bearer");
    } else if (reply.status() == 429) {
      response.putHeader(HttpHeaders.RETRY_AFTER, Long.toString(FailedSignIns.COST.toSeconds()));
    } else if (reply.status() == 408) {
      response.putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      response.endHandler(ended -> request.connection().close());
    }
    Future<Void> written;
    if (reply.file() != null) {
      written = response.sendFile(reply.file());
    } else {
      written =
          reply.next() == null && reply.lines() == null
              ? response.end(reply.body())
              : response.setChunked(true).write(reply.body());
    }
    sending = written;
    moved();
    observer.accept(new Served(this, operation, user, reply.status(), movedAt - start));
    resume();
    return written;
  }

  private static void close(FileChannel file) {
    try {
      file.close();
    } catch (IOException e) {
      LOG.debug("A file that was sent could not be closed", e);
    }
  }
}
