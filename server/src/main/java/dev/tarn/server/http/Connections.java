package dev.tarn.server.http;

import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Closes the connections whose clients keep the server waiting, and bounds how many there are. It
 * is used on the event loop only. Vert.x's own idle timeout would cut off a slow handler, and spare
 * a client that sends its headers a byte at a time.
 */
final class Connections {
  /** About what a connection takes whose request line and headers are as long as they may be. */
  private static final int BYTES_EACH = 128 << 10;

  private final HttpLimits limits;
  private final Map<HttpConnection, Client> open = new HashMap<>();

  Connections(HttpLimits limits) {
    this.limits = limits;
  }

  /** If there are too many, the one whose client has been silent for longest makes way. */
  void opened(HttpConnection connection) {
    if (open.size() >= limits.heap() / BYTES_EACH) {
      long now = System.nanoTime();
      Client quietest =
          open.values().stream()
              .filter(Client::isAwaited)
              .min(Comparator.comparingLong(client -> client.movedAt() - now))
              .orElse(null);
      cut(quietest == null ? connection : quietest.connection);
      if (quietest == null) {
        return;
      }
    }
    open.put(connection, new Client(connection));
    connection.closeHandler(closed -> open.remove(connection));
  }

  void began(Exchange exchange) {
    Client client = open.get(exchange.request().connection());
    if (client != null) {
      client.latest = exchange;
    }
  }

  void closeOverdue() {
    long now = System.nanoTime();
    open.values().stream()
        .filter(client -> client.isAwaited() && now - client.deadline() > 0)
        .toList()
        .forEach(client -> cut(client.connection));
  }

  /** {@link HttpConnection#close} would wait until the client has taken all that it was sent. */
  private void cut(HttpConnection connection) {
    open.remove(connection);
    var unused = ((ConnectionBase) connection).channelHandlerContext().close();
  }

  private final class Client {
    private final HttpConnection connection;
    private final long openedAt = System.nanoTime();
    private @Nullable Exchange latest;

    Client(HttpConnection connection) {
      this.connection = connection;
    }

    /** Whether the next move is the client's. */
    boolean isAwaited() {
      return latest == null || latest.isOver() || latest.isAwaitingBody();
    }

    long movedAt() {
      return latest == null ? openedAt : latest.movedAt();
    }

    long deadline() {
      Duration allowed =
          latest == null
              ? limits.stall()
              : limits.idle().plus(HttpLimits.timeFor(latest.bytesInFlight()));
      return movedAt() + allowed.toNanos();
    }
  }
}
