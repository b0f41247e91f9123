package dev.tarn.server.http;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.Lakehouse;
import dev.tarn.server.auth.Authenticator;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.SocketAddress;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The socket on which all protocols are served. */
public final class HttpListener implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(10);
  private static final Duration SWEEP = Duration.ofSeconds(1);

  private final Vertx vertx;
  private final Workers workers;
  private final @Nullable AccessLog accessLog;
  private final HttpServer server;
  private final Metrics metrics;
  private final Reception reception;
  private final String url;

  private HttpListener(
      Vertx vertx,
      Workers workers,
      @Nullable AccessLog accessLog,
      HttpServer server,
      Metrics metrics,
      Reception reception,
      String url) {
    this.reception = reception;
    this.metrics = metrics;
    this.accessLog = accessLog;
    this.vertx = vertx;
    this.workers = workers;
    this.server = server;
    this.url = url;
  }

  /** Starts to listen. A request that fits no protocol's prefix is refused by the first. */
  public static HttpListener start(
      Binding binding,
      Lakehouse lakehouse,
      Authenticator authenticator,
      List<Protocol> protocols,
      @Nullable Path accessLogFile) {
    return start(
        binding, lakehouse, authenticator, protocols, accessLogFile, HttpLimits.forThisHeap());
  }

  static HttpListener start(
      Binding binding,
      Lakehouse lakehouse,
      Authenticator authenticator,
      List<Protocol> protocols,
      @Nullable Path accessLogFile,
      HttpLimits limits) {
    InetAddress host = binding.host();
    KeyCertOptions identity = binding.tls() == null ? null : binding.tls().read();
    AccessLog accessLog = accessLogFile == null ? null : new AccessLog(accessLogFile);
    FileSystemOptions noFiles =
        new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false);
    Vertx vertx =
        Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noFiles));
    Workers workers = new Workers();
    Bodies bodies = new Bodies(limits);
    Connections connections = new Connections(limits);
    Metrics metrics = new Metrics();
    AnswerCache answers = new AnswerCache();
    Consumer<Exchange.Served> observer = metrics::record;
    Services services =
        new Services(
            lakehouse,
            authenticator,
            new FailedSignIns(),
            workers,
            new Streams(limits),
            bodies,
            answers,
            metrics);
    Dispatcher dispatcher =
        new Dispatcher(
            services,
            protocols,
            connections,
            binding.proxies(),
            new ForeignPages(!authenticator.required() && host.isLoopbackAddress()),
            accessLog == null ? observer : observer.andThen(accessLog::record));
    HttpServerOptions options =
        new HttpServerOptions()
            // Java's HTTP client offers an upgrade with every first request, and does fine without.
            .setHttp2ClearTextEnabled(false)
            // Nothing here is a WebSocket, and these would add a step to every request.
            .setPerFrameWebSocketCompressionSupported(false)
            .setPerMessageWebSocketCompressionSupported(false)
            .setSsl(identity != null)
            .setKeyCertOptions(identity)
            .setHandle100ContinueAutomatically(true);
    HttpServer server =
        vertx
            .createHttpServer(options)
            .connectionHandler(connections::opened)
            .requestHandler(dispatcher);
    // There is one event loop, so this runs on the thread that handles the connections.
    vertx.setPeriodic(
        SWEEP.toMillis(),
        timer -> {
          workers.refuseOverdue();
          bodies.refuseOverdue();
          connections.closeOverdue();
        });

    try {
      join(
          server.listen(
              SocketAddress.inetSocketAddress(new InetSocketAddress(host, binding.port()))));
    } catch (CompletionException e) {
      try (accessLog;
          workers) {
        join(vertx.close());
      }
      String problem = requireNonNullElse(e.getCause(), e).getMessage();
      if (identity != null && !(e.getCause() instanceof BindException)) {
        throw new InvalidArgumentException(
            "The TLS certificate and key cannot be used (%s). Both must be PEM, and the key must have no password."
                .formatted(problem),
            e);
      }
      throw new UnavailableException(
          "Cannot listen on %s:%s (%s). Stop whatever has that port, or choose another with --port."
              .formatted(host.getHostAddress(), binding.port(), problem),
          e);
    }
    metrics.start(workers, answers);
    return new HttpListener(
        vertx,
        workers,
        accessLog,
        server,
        metrics,
        new Reception(services, accessLog, identity, vertx),
        binding.url(server.actualPort()));
  }

  public Metrics metrics() {
    return metrics;
  }

  public Reception reception() {
    return reception;
  }

  public String url() {
    return url;
  }

  /** Stops taking requests, and waits a while for those in hand. */
  @Override
  public void close() {
    try (accessLog;
        workers) {
      join(server.shutdown(GRACE.toSeconds(), TimeUnit.SECONDS));
    } finally {
      join(vertx.close());
    }
  }

  private static void join(Future<?> future) {
    future.toCompletionStage().toCompletableFuture().join();
  }
}
