package dev.tarn.server.http;

import dev.tarn.json.RowLines;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Makes an answer in the form of {@link RowLines}, as fast as its client takes it. It runs on a
 * thread of its own, so it may block for long.
 */
public interface Lines {
  /**
   * Writes the whole answer. What it throws reaches the client: as an ordinary refusal if nothing
   * has been sent yet, and otherwise as the last line.
   */
  void writeTo(Client out) throws IOException;

  /** The way to the client. Each write is sent at once, and fails if it has left or is too slow. */
  abstract class Client extends OutputStream {
    Client() {}

    /** Runs {@code stop} on another thread if the client leaves, or has left, before the end. */
    public abstract void whenGone(Runnable stop);

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public abstract void write(byte[] bytes, int offset, int length) throws IOException;
  }
}
