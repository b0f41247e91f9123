package dev.tarn.server.http;

import dev.tarn.api.error.InvalidArgumentException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens.
 *
 * @param port 0 for any free port
 * @param tls null for plain HTTP
 */
public record Binding(InetAddress host, int port, @Nullable Tls tls, Proxies proxies) {
  /** PEM files: a certificate with its chain, and its private key. */
  public record Tls(Path certificate, Path key) {
    KeyCertOptions read() {
      try {
        return new PemKeyCertOptions()
            .setCertValue(Buffer.buffer(Files.readAllBytes(certificate)))
            .setKeyValue(Buffer.buffer(Files.readAllBytes(key)));
      } catch (IOException e) {
        throw new InvalidArgumentException("Cannot read the TLS file " + e.getMessage() + ".", e);
      }
    }
  }

  /** The address by which this machine reaches the server. */
  String url(int actualPort) {
    boolean local = host.isAnyLocalAddress() || host.isLoopbackAddress();
    String name = host.getHostAddress();
    if (local && tls != null) {
      name = "localhost";
    } else if (host instanceof Inet6Address) {
      name = local ? "[::1]" : "[" + name + "]";
    } else if (host.isAnyLocalAddress()) {
      name = "127.0.0.1";
    }
    return (tls == null ? "http://" : "https://") + name + ":" + actualPort;
  }
}
