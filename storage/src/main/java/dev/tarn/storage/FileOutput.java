package dev.tarn.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A file that is being written. Closing it makes it durable, unless a write has failed. */
public final class FileOutput extends OutputStream {
  private final OutputStream out;
  private final Closeable finish;
  private final Closeable release;
  private long position;
  private @Nullable IOException failure;
  private boolean closed;

  /**
   * Counts what goes to {@code out}.
   *
   * @param finish follows the closing of {@code out}, if that took every byte
   * @param release comes last, whatever has happened
   */
  public FileOutput(OutputStream out, Closeable finish, Closeable release) {
    this.out = out;
    this.finish = finish;
    this.release = release;
  }

  /** How many bytes have been written. */
  public long position() {
    return position;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      failure = e;
      throw e;
    }
    position += length;
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (release) {
      out.close();
      if (failure != null) {
        throw new IOException(FileErrors.describe(failure), failure);
      }
      finish.close();
    }
  }
}
