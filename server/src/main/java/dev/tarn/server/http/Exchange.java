package dev.tarn.server.http;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request, from its first line to its answer. It is used on its event loop only. */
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

  /**
   * What a route is known by in metrics and logs.
   *
   * @param route such as {@code GET /v1/config}, which names no object
   */
  record Operation(String protocol, String route) {}

  /** A request that has been answered. */
  record Served(
      HttpServerRequest request,
      String id,
      Operation operation,
      @Nullable String user,
      int status,
      long nanos) {}

  Exchange(HttpServerRequest request, Consumer<Served> observer) {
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
    }
    Future<Void> written;
    if (reply.file() != null) {
      written = response.sendFile(reply.file());
    } else {
      written =
          reply.next() == null
              ? response.end(reply.body())
              : response.setChunked(true).write(reply.body());
    }
    observer.accept(
        new Served(request, id, operation, user, reply.status(), System.nanoTime() - start));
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
