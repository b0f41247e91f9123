package dev.tarn.server.http;

import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.Caller;
import dev.tarn.core.Lakehouse;
import dev.tarn.server.auth.Authenticator;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one route's requests from the event loop to its handler, and the answers back. */
final class Endpoint implements Handler<RoutingContext> {
  private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);
  private static final int MAX_BODY_BYTES = 16 << 20;

  private final Protocol protocol;
  private final String[] pattern;
  private final Routes.Route route;
  private final Authenticator authenticator;
  private final Lakehouse lakehouse;
  private final Executor workers;

  Endpoint(
      Protocol protocol,
      String path,
      Routes.Route route,
      Lakehouse lakehouse,
      Authenticator authenticator,
      Executor workers) {
    this.protocol = protocol;
    this.pattern = path.split("/", -1);
    this.route = route;
    this.authenticator = authenticator;
    this.lakehouse = lakehouse;
    this.workers = workers;
  }

  @Override
  public void handle(RoutingContext context) {
    HttpServerRequest request = context.request();
    MultiMap query = context.queryParams();
    String token = Authenticator.tokenIn(request.getHeader("Authorization"));
    if (token == null && authenticator.required() && !route.open()) {
      refusal(Authenticator.missing()).send(request.response());
      return;
    }
    Buffer body = Buffer.buffer();
    // An oversized body is refused at once, and the rest of it is read and thrown away: a client
    // that is cut off while it writes never gets to see the answer.
    request.handler(
        chunk -> {
          if (body.length() + chunk.length() > MAX_BODY_BYTES) {
            protocol
                .render(
                    413, "A request's body may have at most " + (MAX_BODY_BYTES >> 20) + " MiB.")
                .send(request.response());
          } else {
            body.appendBuffer(chunk);
          }
        });
    request.endHandler(
        end -> {
          if (!request.response().ended()) {
            dispatch(
                context,
                () ->
                    new Call(
                        authenticator,
                        lakehouse.as(caller(token)),
                        segments(request.path()),
                        query,
                        request.headers(),
                        body.getBytes()));
          }
        });
  }

  private Caller caller(@Nullable String token) {
    return route.open()
        ? Caller.nobody(protocol.name())
        : authenticator.caller(token, protocol.name());
  }

  private Reply refusal(UnauthenticatedException failure) {
    return protocol.render(failure).withHeader("WWW-Authenticate", "Bearer");
  }

  private void dispatch(RoutingContext context, Supplier<Call> call) {
    Context loop = context.vertx().getOrCreateContext();
    try {
      workers.execute(
          () -> {
            Reply reply = answer(context.request(), call);
            loop.runOnContext(ignored -> reply.send(context.response()));
          });
    } catch (RejectedExecutionException e) {
      protocol
          .render(new UnavailableException("The server is too busy. Try again shortly."))
          .withHeader("Retry-After", "1")
          .send(context.response());
    }
  }

  private Reply answer(HttpServerRequest request, Supplier<Call> call) {
    try {
      return route.handler().apply(call.get());
    } catch (UnauthenticatedException e) {
      return refusal(e);
    } catch (StorageException | OutcomeUnknownException | InternalException e) {
      LOG.error("{} {}: {}", request.method(), request.path(), e.getMessage());
      LOG.debug("The cause", e);
      return protocol.render(e);
    } catch (TarnException e) {
      return protocol.render(e);
    } catch (RuntimeException | Error e) {
      LOG.error("{} {} failed", request.method(), request.path(), e);
      return protocol.render(
          new InternalException("The server failed unexpectedly. Its log says why."));
    }
  }

  private Map<String, String> segments(String path) {
    String[] given = path.split("/", -1);
    Map<String, String> segments = new HashMap<>();
    for (int i = 0; i < pattern.length; i++) {
      if (pattern[i].startsWith(":")) {
        segments.put(pattern[i].substring(1), given[i]);
      }
    }
    return segments;
  }
}
