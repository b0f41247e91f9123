package dev.tarn.server.worker;

import dev.tarn.api.ServerOptions;
import dev.tarn.api.Tarn;
import dev.tarn.api.error.UnavailableException;
import dev.tarn.api.plugin.Plugins;
import dev.tarn.api.spi.RemoteConnector;
import dev.tarn.core.Lakehouse;
import dev.tarn.core.objects.Caller;
import dev.tarn.server.auth.Authenticator;
import dev.tarn.server.auth.Tickets;
import dev.tarn.server.http.Binding;
import dev.tarn.server.http.HttpListener;
import dev.tarn.server.http.Protocol;
import dev.tarn.server.http.Proxies;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The way by which workers reach the catalog, as any client does and under the same rules. It is a
 * port of their own on loopback, which opens when it is first needed. So they need no certificate
 * or token, and take no threads from other callers.
 */
public final class WorkerPort implements AutoCloseable {
  private final Lakehouse lakehouse;
  private final Protocol protocol;
  private final Tickets tickets = new Tickets();
  private @Nullable HttpListener listener;
  private boolean closed;

  /**
   * What a worker needs to act for one caller.
   *
   * @param confined whether it must keep to the folders of the tables that the caller may read
   */
  public record Pass(String url, String ticket, boolean confined) {
    /** For the worker. */
    public Tarn connect() {
      RemoteConnector connector = Plugins.load(RemoteConnector.class, "tarn-client");
      ServerOptions options = ServerOptions.of(url).withToken(ticket);
      return confined ? connector.connectConfined(options) : connector.connect(options);
    }

    @Override
    public String toString() {
      return url;
    }
  }

  /** The passes of one task, which end with it. */
  public final class Passes implements AutoCloseable {
    private final Map<Caller, String> issued = new HashMap<>();

    private Passes() {}

    public Pass of(Caller caller) {
      // Others may write the tables of an administrator's view, and so choose the files they name.
      boolean confined = !caller.administrator() || caller.author() != null;
      return new Pass(url(), issued.computeIfAbsent(caller, tickets::issue), confined);
    }

    public Caller holder(Pass pass) {
      return tickets.caller(pass.ticket());
    }

    @Override
    public void close() {
      issued.values().forEach(tickets::revoke);
    }
  }

  /** With {@code protocol} as what the Java client speaks. */
  public WorkerPort(Lakehouse lakehouse, Protocol protocol) {
    this.lakehouse = lakehouse;
    this.protocol = protocol;
  }

  public Passes newPasses() {
    return new Passes();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (listener != null) {
      listener.close();
    }
  }

  private synchronized String url() {
    if (closed) {
      throw new UnavailableException("The server is stopping.");
    }
    if (listener == null) {
      listener =
          HttpListener.start(
              new Binding(InetAddress.getLoopbackAddress(), 0, null, Proxies.NONE),
              lakehouse,
              new Authenticator(lakehouse.signIns(), tickets),
              List.of(protocol),
              null);
    }
    return listener.url();
  }
}
