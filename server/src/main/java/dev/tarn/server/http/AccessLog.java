package dev.tarn.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.json.Json;
import io.vertx.core.http.HttpServerRequest;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A line of JSON for each request, written by a thread of its own. A disk that cannot keep up costs
 * lines, and never delays an answer.
 */
final class AccessLog implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AccessLog.class);
  private static final int BACKLOG = 50_000;

  private final Path file;
  private final Queue<JsonNode> waiting = new ArrayBlockingQueue<>(BACKLOG);
  private final AtomicLong lost = new AtomicLong();
  private final ScheduledExecutorService writer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "tarn-access-log");
            thread.setDaemon(true);
            return thread;
          });

  AccessLog(Path file) {
    this.file = file;
    try {
      open().close();
    } catch (IOException e) {
      throw new InvalidArgumentException(
          "Cannot write the access log %s. Check its folder and its permissions.".formatted(file),
          e);
    }
    var unused = writer.scheduleWithFixedDelay(this::write, 0, 200, TimeUnit.MILLISECONDS);
  }

  /** The query is left out, since some clients put secrets there. */
  void record(Exchange.Served served) {
    HttpServerRequest request = served.exchange().request();
    add(
        Json.object()
            .put("at", Instant.now().toString())
            .put("id", served.exchange().id())
            .put("client", served.exchange().client().getHostAddress())
            .put("user", served.user())
            .put("protocol", served.operation().protocol())
            .put("method", request.method().name())
            .put("path", request.path())
            .put("status", served.status())
            .put("micros", served.nanos() / 1000));
  }

  void record(Reception.Served served) {
    add(
        Json.object()
            .put("at", Instant.now().toString())
            .put("client", served.client().getHostAddress())
            .put("user", served.user())
            .put("protocol", served.protocol())
            .put("method", served.operation())
            .put("path", served.object())
            .put("status", served.status())
            .put("micros", served.nanos() / 1000));
  }

  private void add(ObjectNode line) {
    if (!waiting.offer(line)) {
      lost.incrementAndGet();
    }
  }

  @Override
  public void close() {
    writer.shutdown();
    write();
  }

  /** The file is opened anew each time, so that it can be rotated by a rename. */
  private synchronized void write() {
    if (waiting.isEmpty()) {
      return;
    }
    try (OutputStream out = new BufferedOutputStream(open())) {
      for (int left = waiting.size(); left > 0; left--) {
        out.write(Json.bytes(waiting.remove()));
        out.write('\n');
      }
    } catch (IOException e) {
      lost.incrementAndGet();
      return;
    }
    if (lost.getAndSet(0) > 0) {
      LOG.warn(
          "The access log {} lacks some requests: it could not be written, or not fast enough",
          file);
    }
  }

  private OutputStream open() throws IOException {
    return Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
