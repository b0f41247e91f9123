package dev.tarn.acceptance;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** A program beside the server. {@link Shell#daemon} starts one, and closing kills it. */
public interface Daemon extends AutoCloseable {
  @Override
  void close();

  /** A loopback port that was free a moment ago, for a program that cannot pick its own. */
  static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
