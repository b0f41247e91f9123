package dev.tarn.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/**
 * Decodes UTF-8 strictly, without its byte-order mark. Unlike the JDK's reader, it hands over all
 * the text before a bad byte and only then fails, so that its caller knows the line.
 */
final class Utf8Reader extends Reader {
  private static final int BUFFER_SIZE = 64 * 1024;
  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final InputStream in;
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE).flip();
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
  private boolean started;
  private boolean ended;

  Utf8Reader(InputStream in) {
    this.in = in;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    while (!chars.hasRemaining()) {
      if (ended && !bytes.hasRemaining()) {
        return -1;
      }
      decode();
    }
    int count = Math.min(length, chars.remaining());
    chars.get(target, offset, count);
    return count;
  }

  private void decode() throws IOException {
    CoderResult result = decoder.decode(bytes, chars.clear(), ended);
    chars.flip();
    if (chars.hasRemaining()) {
      if (!started && chars.get(0) == BYTE_ORDER_MARK) {
        chars.get();
      }
      started = true;
    } else if (result.isError()) {
      result.throwException();
    } else {
      bytes.compact();
      int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
      ended = count < 0;
      bytes.position(bytes.position() + Math.max(count, 0)).flip();
    }
  }

  /** Leaves the stream open, for its owner may read it again. */
  @Override
  public void close() {}
}
