package dev.tarn.server.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.TooLongHttpHeaderException;
import io.netty.util.AsciiString;
import io.vertx.core.http.Http1ServerConfig;
import io.vertx.core.http.impl.http1.VertxHttpRequestDecoder;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Vert.x's decoder of requests, which also bounds and reports the memory of their lines and
 * headers. Vert.x limits only their bytes, and a header of two bytes takes a hundred.
 */
final class HeadDecoder extends VertxHttpRequestDecoder {
  private static final int MAX_BYTES = 32 << 10;
  private static final int MAX_HEADERS = 100;

  /** In the decoder's buffer, as bytes, and as text. */
  private static final int COPIES = 3;

  private final IntConsumer onGrowth;
  private int headers;
  private int consumed;
  private int longest;

  /** {@code onGrowth} hears of each rise in the bytes that the connection may be holding. */
  HeadDecoder(IntConsumer onGrowth) {
    super(new Http1ServerConfig().setMaxInitialLineLength(MAX_BYTES).setMaxHeaderSize(MAX_BYTES));
    this.onGrowth = onGrowth;
  }

  /** Each call reads part of a head, or else gives one head or one piece of a body. */
  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> decoded)
      throws Exception {
    int start = bytes.readerIndex();
    super.decode(context, bytes, decoded);
    if (decoded.isEmpty()) {
      consumed = Math.min(2 * MAX_BYTES, consumed + bytes.readerIndex() - start);
      reach(consumed + bytes.readableBytes());
      return;
    }
    if (decoded.get(0) instanceof HttpMessage) {
      reach(consumed + bytes.readerIndex() - start);
    }
    consumed = 0;
  }

  @Override
  protected HttpMessage createMessage(String[] initialLine) {
    headers = 0;
    return super.createMessage(initialLine);
  }

  @Override
  protected AsciiString splitHeaderName(byte[] line, int start, int length) {
    if (++headers > MAX_HEADERS) {
      throw new TooLongHttpHeaderException("A request may have " + MAX_HEADERS + " headers.");
    }
    return super.splitHeaderName(line, start, length);
  }

  private void reach(int length) {
    int growth = Math.min(2 * MAX_BYTES, length) - longest;
    if (growth > 0) {
      longest += growth;
      onGrowth.accept(COPIES * growth);
    }
  }
}
