package dev.tarn.server.http;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Closes the connections whose clients keep the server waiting, and bounds the memory of all. It is
 * used on the event loop only. Vert.x's own idle timeout would cut off a slow handler, and spare a
 * client that sends its headers a byte at a time.
 */
final class Connections {
  /** About what a connection takes besides the text of its requests. */
  private static final int OVERHEAD = 16 << 10;

  private final HttpLimits limits;
  private final Map<HttpConnection, Client> open = new HashMap<>();
  private long memory;

  Connections(HttpLimits limits) {
    this.limits = limits;
  }

  void opened(HttpConnection connection) {
    Client client = new Client(connection);
    open.put(connection, client);
    connection.closeHandler(closed -> forget(client));
    client
        .channel()
        .pipeline()
        .replace(
            HttpRequestDecoder.class, "httpDecoder", new HeadDecoder(more -> charge(client, more)));
    charge(client, OVERHEAD);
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
        .forEach(this::cut);
  }

  /** When there is no room, the clients that have been silent for longest make way. */
  private void charge(Client client, int bytes) {
    if (!open.containsKey(client.connection)) {
      return;
    }
    client.memory += bytes;
    memory += bytes;
    long now = System.nanoTime();
    while (memory > limits.heap() / 8) {
      cut(
          open.values().stream()
              .filter(Client::isAwaited)
              .min(Comparator.comparingLong(each -> each.movedAt() - now))
              .orElse(client));
    }
  }

  /** {@link HttpConnection#close} would wait until the client has taken all that it was sent. */
  private void cut(Client client) {
    forget(client);
    var unused = client.channel().close();
  }

  private void forget(Client client) {
    if (open.remove(client.connection) != null) {
      memory -= client.memory;
    }
  }

  private final class Client {
    private final HttpConnection connection;
    private final long openedAt = System.nanoTime();
    private @Nullable Exchange latest;
    private long memory;

    Client(HttpConnection connection) {
      this.connection = connection;
    }

    ChannelHandlerContext channel() {
      return ((ConnectionBase) connection).channelHandlerContext();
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
