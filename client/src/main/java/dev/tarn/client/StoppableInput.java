package dev.tarn.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.HttpURLConnection;

/**
 * An answer whose reader another thread can stop, by an interrupt or by closing it. Neither reaches
 * a read that waits, but the server's empty lines end each wait within seconds.
 */
final class StoppableInput extends FilterInputStream {
  private final HttpURLConnection connection;
  private volatile boolean closed;

  StoppableInput(HttpURLConnection connection) throws IOException {
    super(connection.getInputStream());
    this.connection = connection;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (closed || Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("the wait for it was interrupted");
    }
    return super.read(bytes, offset, length);
  }

  @Override
  public void close() {
    closed = true;
    connection.disconnect();
  }
}
