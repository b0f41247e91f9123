package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * What ends the output of a command that failed. A pipe carries no exit status, so the data itself
 * has to say that it is not whole.
 */
public final class FailureMark {
  /**
   * It is not JSON. Nor is it CSV of any width, for its lines differ in their number of fields and
   * its quote is never closed.
   */
  public static final String TEXT = "\nINCOMPLETE\ntarn failed,\"and this output is incomplete\n";

  private static final byte[] BYTES = TEXT.getBytes(US_ASCII);

  private FailureMark() {}

  /** The same bytes, whose reading fails if they end in the mark. */
  public static InputStream refusedIn(String name, InputStream bytes) {
    return new InputStream() {
      private final byte[] tail = new byte[BYTES.length];

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
      }

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = bytes.read(target, offset, length);
        int fresh = Math.min(Math.max(count, 0), tail.length);
        if (fresh > 0) {
          System.arraycopy(tail, fresh, tail, 0, tail.length - fresh);
          System.arraycopy(target, offset + count - fresh, tail, tail.length - fresh, fresh);
        }
        // This does not wait for the end, by when a parser would have found fault with the mark.
        if (Arrays.equals(tail, BYTES)) {
          throw new InvalidArgumentException(
              "The data in %s is incomplete: the command that made it failed. Run that again."
                  .formatted(name));
        }
        return count;
      }

      @Override
      public void close() throws IOException {
        bytes.close();
      }
    };
  }
}
