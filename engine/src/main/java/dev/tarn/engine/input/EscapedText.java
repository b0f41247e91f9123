package dev.tarn.engine.input;

import java.io.IOException;
import java.io.Reader;

/**
 * CSV with backslash escapes, made ready for the parser. That would take the {@code \n} of {@code
 * C:\new} for a line break, which neither Spark nor MySQL means by it. So such a backslash, and one
 * at the very end, is doubled.
 */
final class EscapedText extends Reader {
  private static final int NONE = -2;

  private final Reader in;
  private boolean afterEscape;
  private int held = NONE;

  /** {@code in} should be buffered. */
  EscapedText(Reader in) {
    this.in = in;
  }

  @Override
  public int read() throws IOException {
    int next = held == NONE ? in.read() : held;
    held = NONE;
    if (afterEscape && (next < 0 || "bfnrt".indexOf(next) >= 0)) {
      held = next;
      next = '\\';
    }
    afterEscape = !afterEscape && next == '\\';
    return next;
  }

  /** Stops at the end of a line, so that a failure further on is met only when it is reached. */
  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    int count = 0;
    for (int next = 0; count < length && next != '\n' && next != '\r'; ) {
      next = read();
      if (next < 0) {
        return count == 0 ? -1 : count;
      }
      target[offset + count++] = (char) next;
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
