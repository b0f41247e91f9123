package dev.tarn.cli.console;

import java.io.IOException;
import java.io.OutputStream;

/**
 * Passes lines on in pieces that end just after a line has begun. A process that is killed cannot
 * say so, but then its last row is too short for CSV and unfinished as JSON, and so is refused.
 */
public final class MidRowOutput extends OutputStream {
  /** What a pipe takes whole or not at all, on Linux. */
  private static final int PIECE_BYTES = 4096;

  private final OutputStream out;
  private final byte[] held = new byte[PIECE_BYTES];
  private int count;

  public MidRowOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int next) throws IOException {
    write(new byte[] {(byte) next}, 0, 1);
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      if (count == held.length) {
        pass(endOfPiece());
      }
      int taken = Math.min(length - done, held.length - count);
      System.arraycopy(bytes, offset + done, held, count, taken);
      count += taken;
      done += taken;
    }
  }

  @Override
  public synchronized void flush() throws IOException {
    pass(count);
    out.flush();
  }

  private int endOfPiece() {
    for (int end = count; end > 1; end--) {
      // A lone comma would be a whole row of two nulls.
      if (held[end - 2] == '\n' && held[end - 1] != ',' && held[end - 1] != '\n') {
        return end;
      }
    }
    return count;
  }

  private void pass(int length) throws IOException {
    out.write(held, 0, length);
    count -= length;
    System.arraycopy(held, length, held, 0, count);
  }
}
