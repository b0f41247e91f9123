package dev.tarn.server.thrift;

import dev.tarn.api.error.UnavailableException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The socket on which a Thrift service is served. */
public final class ThriftListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ThriftListener.class);
  private static final int CALLS_AT_ONCE = 64;
  private static final int BACKLOG = 1024;
  private static final Duration SWEEP = Duration.ofMillis(250);
  private static final Duration GRACE = Duration.ofSeconds(10);

  private final ServerSocket server;
  private final Connection.Shared shared;
  private final Set<Connection> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "tarn-thrift");
            thread.setDaemon(true);
            return thread;
          });

  private ThriftListener(ServerSocket server, Connection.Shared shared) {
    this.server = server;
    this.shared = shared;
  }

  /** Starts to listen, with TLS if the HTTP listener has it. */
  public static ThriftListener start(
      InetSocketAddress address, ThriftService service, Admission admission, ThriftLimits limits) {
    Connection.Shared shared =
        new Connection.Shared(
            service,
            admission,
            admission.reception().tls(),
            limits,
            new Semaphore(limits.sharedBytes()),
            new Semaphore(CALLS_AT_ONCE));
    try {
      ServerSocket server = new ServerSocket(address.getPort(), BACKLOG, address.getAddress());
      server.setSoTimeout((int) SWEEP.toMillis());
      ThriftListener listener = new ThriftListener(server, shared);
      listener.threads.execute(listener::accept);
      return listener;
    } catch (IOException e) {
      throw new UnavailableException(
          "Cannot listen on %s:%s (%s). Stop whatever has that port, or choose another with --%s_port."
              .formatted(
                  address.getAddress().getHostAddress(),
                  address.getPort(),
                  e.getMessage(),
                  service.name()),
          e);
    }
  }

  public int port() {
    return server.getLocalPort();
  }

  public int connections() {
    return open.size();
  }

  /** Stops taking calls, and waits a while for those in hand. */
  @Override
  public void close() {
    try {
      server.close();
      threads.shutdown();
      open.forEach(Connection::stop);
      threads.awaitTermination(GRACE.toSeconds(), TimeUnit.SECONDS);
    } catch (IOException e) {
      LOG.warn("The port {} did not close: {}", port(), e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    open.forEach(Connection::cut);
  }

  private void accept() {
    long sweptAt = System.nanoTime();
    while (!server.isClosed()) {
      try {
        admit(server.accept());
      } catch (SocketTimeoutException nobodyCame) {
        LOG.trace("No connection came");
      } catch (IOException e) {
        // Such as for want of file descriptors, which the sweep may give back.
        LockSupport.parkNanos(server.isClosed() ? 0 : SWEEP.toNanos());
      }
      long now = System.nanoTime();
      if (now - sweptAt >= SWEEP.toNanos()) {
        sweptAt = now;
        open.stream().filter(each -> each.isOverdue(now)).forEach(Connection::cut);
      }
    }
  }

  private void admit(Socket socket) {
    Connection connection = new Connection(socket, shared);
    if (open.size() >= shared.limits().connections() && !makeRoom()) {
      connection.cut();
      return;
    }
    open.add(connection);
    try {
      threads.execute(
          () -> {
            try {
              connection.serve();
            } finally {
              open.remove(connection);
            }
          });
    } catch (RejectedExecutionException stopping) {
      connection.cut();
    }
  }

  /** Strangers make way first, and then those who have been silent for longest. */
  private boolean makeRoom() {
    long now = System.nanoTime();
    return open.stream()
        .filter(Connection::isSpare)
        .min(
            Comparator.comparing(Connection::isAdmitted)
                .thenComparingLong(each -> each.movedAt() - now))
        .map(
            spare -> {
              spare.cut();
              return open.remove(spare);
            })
        .isPresent();
  }
}
