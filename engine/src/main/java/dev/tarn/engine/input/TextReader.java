package dev.tarn.engine.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Decodes text strictly, without its byte-order mark. Text of no known encoding is UTF-8, unless
 * its first byte beyond ASCII is not, and then Windows-1252. Unlike the JDK's reader, it hands over
 * all the text before a bad byte and only then fails, so that its caller knows the line.
 */
final class TextReader extends Reader {
  private static final int BUFFER_SIZE = 64 * 1024;
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final Charset WINDOWS_1252 = Charset.forName("windows-1252");

  /** What another alphabet, or UTF-8, looks like when it is taken for Windows-1252. */
  private static final Pattern GARBLED = Pattern.compile("[\\xA1-\\xFF]{4}|[ÂÃ][\\xA0-\\xBF]|â€");

  private final InputStream in;
  private final int maxRecordMillions;
  private final ByteBuffer bytes = ByteBuffer.allocate(BUFFER_SIZE);
  private final CharBuffer chars = CharBuffer.allocate(BUFFER_SIZE).flip();
  private CharsetDecoder decoder;

  /** Whether the encoding is open still: nobody named it, and all so far is ASCII. */
  private boolean undecided;

  private boolean guessed;
  private boolean garbled;
  private boolean started;
  private boolean ended;
  private long recordLength;

  /** The text cannot be read on. The message says why, but not where. */
  static final class BadTextException extends IOException {
    private static final long serialVersionUID = 1;

    BadTextException(String message) {
      super(message);
    }
  }

  TextReader(InputStream in, @Nullable Charset given, int maxRecordMillions) throws IOException {
    this.maxRecordMillions = maxRecordMillions;
    this.in = in;
    byte[] start = in.readNBytes(4);
    bytes.put(start).flip();
    Charset known = given != null ? given : evident(HexFormat.of().formatHex(start));
    undecided = known == null;
    decoder = (known == null ? UTF_8 : known).newDecoder();
  }

  /** By a byte-order mark, or by the zeros that UTF-16 puts beside ASCII. */
  private static @Nullable Charset evident(String start) {
    if (start.equals("fffe0000") || start.equals("0000feff")) {
      return Charset.forName("UTF-32");
    }
    if (start.matches("fffe.*|..00..00")) {
      return UTF_16LE;
    }
    return start.matches("feff.*|00..00..") ? UTF_16BE : null;
  }

  boolean isUtf8() {
    return decoder.charset().equals(UTF_8);
  }

  /** A record has ended, so the next may again be as long as any. */
  void startRecord() {
    recordLength = 0;
  }

  List<String> remarks(String name) {
    return guessed
        ? List.of(
            "%s is not UTF-8, so it was read as Windows-1252. If that is wrong, give --encoding."
                .formatted(name))
        : List.of();
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    while (!chars.hasRemaining()) {
      if (garbled) {
        throw undecodable();
      }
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
    int from = bytes.position();
    CoderResult result = decoder.decode(bytes, chars.clear(), ended);
    chars.flip();
    if (chars.hasRemaining()) {
      undecided &= chars.remaining() == bytes.position() - from;
      if (!started && chars.get(0) == BYTE_ORDER_MARK) {
        chars.get();
      }
      started = true;
      if (guessed) {
        stopAtGarble();
      }
    } else if (!result.isError()) {
      bytes.compact();
      int count = in.read(bytes.array(), bytes.position(), bytes.remaining());
      ended = count < 0;
      bytes.position(bytes.position() + Math.max(count, 0)).flip();
    } else if (undecided) {
      decoder = WINDOWS_1252.newDecoder();
      undecided = false;
      guessed = true;
    } else {
      throw undecodable();
    }
  }

  private void stopAtGarble() {
    Matcher garble = GARBLED.matcher(chars);
    if (garble.find()) {
      garbled = true;
      chars.limit(chars.position() + garble.start());
    }
  }

  private BadTextException undecodable() {
    return new BadTextException(
        "This is %s text. Name the file's encoding with --encoding, or save all of it as UTF-8."
            .formatted(guessed ? "neither UTF-8 nor Windows-1252" : "not " + decoder.charset()));
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
