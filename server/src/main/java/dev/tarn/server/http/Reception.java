package dev.tarn.server.http;

import dev.tarn.api.error.InvalidArgumentException;
import dev.tarn.api.error.UnauthenticatedException;
import dev.tarn.core.objects.Caller;
import io.vertx.core.Vertx;
import io.vertx.core.net.KeyCertOptions;
import java.net.InetAddress;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * What another port shares with the HTTP listener: its certificate, its sign-ins and their limit,
 * its metrics and its access log.
 */
public final class Reception {
  private final Services services;
  private final @Nullable AccessLog accessLog;
  private final @Nullable KeyCertOptions identity;
  private final Vertx vertx;

  /**
   * A call that has been answered.
   *
   * @param operation names no object
   * @param status the HTTP status that means the same
   */
  public record Served(
      InetAddress client,
      @Nullable String user,
      String protocol,
      String operation,
      @Nullable String object,
      int status,
      long nanos) {}

  Reception(
      Services services,
      @Nullable AccessLog accessLog,
      @Nullable KeyCertOptions identity,
      Vertx vertx) {
    this.services = services;
    this.accessLog = accessLog;
    this.identity = identity;
    this.vertx = vertx;
  }

  /** What puts TLS on a socket; null if the server has no certificate. */
  public @Nullable SSLSocketFactory tls() {
    if (identity == null) {
      return null;
    }
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(identity.getKeyManagerFactory(vertx).getKeyManagers(), null, null);
      return context.getSocketFactory();
    } catch (Exception e) {
      throw new InvalidArgumentException(
          "The TLS certificate and key cannot be used (%s).".formatted(e.getMessage()), e);
    }
  }

  public boolean requiresSignIn() {
    return services.authenticator().required();
  }

  /** The caller who sent a token. A failure counts against the address. */
  public Caller signIn(InetAddress client, String token, String protocol) {
    try {
      return services
          .failedSignIns()
          .attempt(client, token, () -> services.authenticator().caller(token, protocol));
    } catch (HttpRefusal limited) {
      throw new UnauthenticatedException(limited.getMessage(), limited);
    }
  }

  public void record(Served served) {
    services
        .metrics()
        .record(
            new Exchange.Operation(served.protocol(), served.operation()),
            served.status(),
            served.nanos());
    if (accessLog != null) {
      accessLog.record(served);
    }
  }
}
