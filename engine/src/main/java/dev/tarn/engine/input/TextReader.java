package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes text strictly: as its byte-order mark says, or else as the user does, or else as UTF-8.
 * Unlike the JDK's reader, it hands over all the text before a bad byte and only then fails, so
 * that its caller knows the line.
 */
public final class TextReader extends Reader {
  private static final int BUFFER_SIZE = 64 * 1024;

  private final InputStream in;
  private final int maxRecordMillions;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE).flip();
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
  private final CharsetDecoder decoder;
  private boolean ended;
  private long recordLength;

  /** The text cannot be read on. The message says why, but not where. */
  public static final class BadTextException extends IOException {
    private static final long serialVersionUID = 1;

    BadTextException(String message) {
      super(message);
    }
  }

  public TextReader(InputStream in, @Nullable Charset given, int maxRecordMillions)
      throws IOException {
    this.maxRecordMillions = maxRecordMillions;
    BOMInputStream marked =
        BOMInputStream.builder()
            .setInputStream(in)
            .setByteOrderMarks(
                ByteOrderMark.UTF_8,
                ByteOrderMark.UTF_16LE,
                ByteOrderMark.UTF_16BE,
                ByteOrderMark.UTF_32LE,
                ByteOrderMark.UTF_32BE)
            .get();
    this.in = marked;
    decoder =
        (marked.hasBOM()
                ? Charset.forName(marked.getBOMCharsetName())
                : requireNonNullElse(given, UTF_8))
            .newDecoder();
  }

  boolean isUtf8() {
    return decoder.charset().equals(UTF_8);
  }

  /** A record has ended, so the next may again be as long as any. */
  void startRecord() {
    recordLength = 0;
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
    recordLength += count;
    if (recordLength > maxRecordMillions * 1_000_000L) {
      throw new BadTextException(
          "The row is longer than %s million characters. Is a quote never closed?"
              .formatted(maxRecordMillions));
    }
    return count;
  }

  private void decode() throws IOException {
    CoderResult result = decoder.decode(bytes, chars.clear(), ended);
    if (chars.flip().hasRemaining()) {
      return;
    }
    if (result.isError()) {
      throw new BadTextException(
          ("This is not %s text. Name the file's encoding, as in --encoding windows-1252, or save"
                  + " all of it as UTF-8.")
              .formatted(decoder.charset()));
    }
    bytes.compact();
    int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
    ended = count < 0;
    bytes.position(bytes.position() + Math.max(count, 0)).flip();
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
