package dev.tarn.server.http;

import dev.tarn.api.error.InternalException;
import dev.tarn.api.error.OutcomeUnknownException;
import dev.tarn.api.error.StorageException;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.core.Caller;
import dev.tarn.core.store.ChangeWatch;
import dev.tarn.core.store.Evidence;
import dev.tarn.server.auth.Authenticator;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one route's requests from the event loop to its handler, and the answers back. */
final class Endpoint {
  private static final Logger LOG = LoggerFactory.getLogger(Endpoint.class);
  private static final int MAX_BODY_BYTES = 16 << 20;

  private final Protocol protocol;
  private final String[] pattern;
  private final Routes.Route route;
  private final Exchange.Operation operation;
  private final Services services;

  /** What a handler made of a request, and for whom. */
  record Outcome(Reply reply, @Nullable String user) {}

  Endpoint(Protocol protocol, String prefix, Routes.Route route, Services services) {
    this.protocol = protocol;
    this.pattern = (prefix + route.path()).split("/", -1);
    this.route = route;
    this.operation =
        new Exchange.Operation(
            protocol.name(), route.method() + " " + (route.path().isEmpty() ? "/" : route.path()));
    this.services = services;
  }

  /**
   * Whether a path's segments fit. They are not normalised, because ".." and "a/b" are names like
   * any other.
   */
  boolean fits(String[] segments) {
    if (segments.length != pattern.length) {
      return false;
    }
    for (int i = segments.length - 1; i > 0; i--) {
      if (pattern[i].startsWith(":") ? segments[i].isEmpty() : !pattern[i].equals(segments[i])) {
        return false;
      }
    }
    return true;
  }

  /** Whether a path starts as this route's does. */
  boolean startsLike(String[] segments) {
    return pattern.length == 1
        ? segments.length == 1
        : segments.length > 1 && pattern[1].equals(segments[1]);
  }

  HttpMethod method() {
    return route.method();
  }

  void handle(Exchange exchange, String[] segments) {
    HttpServerRequest request = exchange.request();
    if (services.authenticator().required() && !route.open() && token(request) == null) {
      exchange.send(protocol.render(Authenticator.missing()), operation, null);
      return;
    }
    if (request.isEnded()) {
      dispatch(exchange, segments, new byte[0]);
      return;
    }
    Buffer body = Buffer.buffer();
    // An oversized body is refused at once, and the rest of it is read and thrown away: a client
    // that is cut off while it writes never gets to see the answer.
    request.handler(
        chunk -> {
          if (body.length() + chunk.length() > MAX_BODY_BYTES) {
            exchange.send(
                protocol.render(
                    413, "A request's body may have at most " + (MAX_BODY_BYTES >> 20) + " MiB."),
                operation,
                null);
          } else {
            body.appendBuffer(chunk);
          }
        });
    request.endHandler(
        end -> {
          if (!exchange.isOver()) {
            dispatch(exchange, segments, body.getBytes());
          }
        });
  }

  private void dispatch(Exchange exchange, String[] segments, byte[] body) {
    HttpServerRequest request = exchange.request();
    Map<String, String> parameters = new HashMap<>();
    for (int i = 0; i < pattern.length; i++) {
      if (pattern[i].startsWith(":")) {
        parameters.put(pattern[i].substring(1), segments[i]);
      }
    }
    Call.Parts parts =
        new Call.Parts(
            request.path(),
            parameters,
            request.params(true),
            request.headers(),
            body,
            request.isSSL());
    String key = route.reusable() && body.length == 0 ? KeptAnswers.keyOf(request) : null;
    Function<Function<Call, Reply>, Future<Outcome>> run =
        handler ->
            services
                .workers()
                .submit(
                    () ->
                        key == null
                            ? answer(exchange, parts, handler)
                            : keep(key, Evidence.gather(() -> answer(exchange, parts, handler))))
                .recover(this::refuseIfBusy);
    Future<Outcome> answered =
        route.immediate()
            ? Future.succeededFuture(answer(exchange, parts, route.handler()))
            : run.apply(route.handler());
    // Even the rendering of an error can fail, and the client must not wait for ever.
    answered.onFailure(
        failure -> {
          LOG.error("Request {}, {} got no answer", exchange.id(), operation.route(), failure);
          request.connection().close();
        });
    answered.onSuccess(
        outcome ->
            exchange
                .send(outcome.reply(), operation, outcome.user())
                .onSuccess(
                    written ->
                        EventStream.follow(
                            exchange,
                            outcome.reply(),
                            next -> run.apply(next).map(Outcome::reply))));
  }

  private Future<Outcome> refuseIfBusy(Throwable failure) {
    return failure instanceof RejectedExecutionException
        ? Future.succeededFuture(
            new Outcome(
                protocol.render(
                    new UnavailableException("The server is too busy. Try again shortly.")),
                null))
        : Future.failedFuture(failure);
  }

  private Outcome keep(String key, Evidence.Backed<Outcome> answer) {
    Outcome outcome = answer.result();
    int status = outcome.reply().status();
    if (answer.stillTrue() != null && outcome.user() != null && (status == 200 || status == 304)) {
      services
          .answers()
          .keep(
              key,
              new KeptAnswers.Kept(outcome.reply(), operation, outcome.user(), answer.stillTrue()));
    }
    return outcome;
  }

  private Outcome answer(Exchange exchange, Call.Parts parts, Function<Call, Reply> handler) {
    String user = null;
    try {
      if (!route.immediate()) {
        services.lakehouse().peers().await();
      }
      Caller caller =
          route.open()
              ? Caller.nobody(protocol.name())
              : services.authenticator().caller(token(exchange.request()), protocol.name());
      user = caller.user();
      Call call = new Call(services, caller, parts);
      return new Outcome(
          route.method().equals(HttpMethod.GET)
              ? handler.apply(call)
              : ChangeWatch.over(() -> handler.apply(call)),
          user);
    } catch (StorageException | OutcomeUnknownException | InternalException e) {
      LOG.error("Request {}, {}: {}", exchange.id(), operation.route(), e.getMessage());
      LOG.debug("The cause", e);
      return new Outcome(protocol.render(e), user);
    } catch (TarnException e) {
      return new Outcome(protocol.render(e), user);
    } catch (RuntimeException | Error e) {
      LOG.error("Request {}, {} failed", exchange.id(), operation.route(), e);
      return new Outcome(
          protocol.render(
              new InternalException(
                  "The server failed unexpectedly. Its log says why, under the request "
                      + exchange.id()
                      + ".")),
          user);
    }
  }

  private @Nullable String token(HttpServerRequest request) {
    String cookie = protocol.tokenCookie();
    return cookie == null
        ? Authenticator.tokenIn(request.getHeader(HttpHeaders.AUTHORIZATION))
        : Call.cookie(request.headers(), cookie);
  }
}
