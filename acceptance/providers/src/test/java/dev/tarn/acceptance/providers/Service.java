package dev.tarn.acceptance.providers;

import dev.tarn.acceptance.Patience;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A real server on a loopback port. It keeps its port and its data when it is restarted. */
abstract class Service {
  private static final AtomicInteger PORTS =
      new AtomicInteger(ThreadLocalRandom.current().nextInt(20_000, 30_000));

  final int port = freePort();
  final Path folder;
  private boolean running;
  private Throwable failure;

  Service(String name) {
    folder = SharedServers.folder(name);
  }

  abstract void launch() throws Exception;

  abstract void halt() throws Exception;

  /** Returns once the server answers. One that has failed to start is not tried again. */
  final synchronized void start() {
    if (!running && failure == null) {
      try {
        launch();
        running = true;
      } catch (Exception | AssertionError e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw new AssertionError(getClass().getSimpleName() + " did not start", failure);
    }
  }

  final synchronized void stop() {
    if (running) {
      SharedServers.unchecked(
          () -> {
            halt();
            return this;
          });
      running = false;
    }
  }

  /** Host and port of the server, which is started if need be. */
  final String address() {
    start();
    return "127.0.0.1:" + port;
  }

  final Process spawn(List<String> command) throws IOException {
    return new ProcessBuilder(command)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
        .start();
  }

  final void awaitSuccess(Process process) throws Exception {
    if (process.waitFor() != 0) {
      throw new AssertionError(Files.readString(folder.resolve("log")));
    }
  }

  final void awaitListening(Process process) throws IOException {
    if (!Patience.await(Duration.ofMillis(100), () -> listens() || !process.isAlive())
        || !listens()) {
      process.destroyForcibly();
      throw new AssertionError(Files.readString(folder.resolve("log")));
    }
  }

  static void end(Process process) throws InterruptedException {
    process.destroy();
    if (!process.waitFor(Patience.LIMIT.toSeconds(), TimeUnit.SECONDS)) {
      process.destroyForcibly().waitFor();
    }
  }

  private boolean listens() {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Below the ports that outgoing connections get, one of which could take it before the server
   * does.
   */
  static int freePort() {
    while (true) {
      int port = PORTS.incrementAndGet();
      try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException e) {
        // Another program has it, so the next is tried.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
