package dev.tarn.formats.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.tarn.api.error.InvalidArgumentException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Block;
import org.apache.arrow.flatbuf.Footer;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.jspecify.annotations.Nullable;

/** The schema and the later messages of either form, with dictionaries before their batches. */
final class ArrowMessages {
  private static final ByteBuffer MAGIC = US_ASCII.encode("ARROW1");
  private static final int CONTINUATION = -1;

  private final FileChannel file;
  private final MemoryBudget memory;
  private final Schema schema;

  /** Where the file form's footer says that its messages are. A stream has them in order. */
  private final PrimitiveIterator.@Nullable OfLong listed;

  private long position;
  private boolean lacksEnd;

  /** A message, and where its body starts. */
  record Located(Message message, long body) {}

  ArrowMessages(FileChannel file, MemoryBudget memory) throws IOException {
    this.file = file;
    this.memory = memory;
    if (read(0, MAGIC.limit()).equals(MAGIC)) {
      Footer footer = footer();
      int dictionaries = footer.dictionariesLength();
      schema = footer.schema();
      listed =
          IntStream.range(0, dictionaries + footer.recordBatchesLength())
              .mapToObj(
                  i ->
                      i < dictionaries
                          ? footer.dictionaries(i)
                          : footer.recordBatches(i - dictionaries))
              .mapToLong(Block::offset)
              .iterator();
    } else {
      listed = null;
      Message first = requireNonNull(message()).message();
      if (first.headerType() != MessageHeader.Schema) {
        throw new InvalidArgumentException("it is an Arrow stream that lacks its start");
      }
      schema = (Schema) first.header(new Schema());
    }
  }

  private Footer footer() throws IOException {
    long mark = file.size() - MAGIC.limit();
    if (mark < MAGIC.limit() || !read(mark, MAGIC.limit()).equals(MAGIC)) {
      throw cutShort();
    }
    int length = read(mark - Integer.BYTES, Integer.BYTES).getInt();
    return Footer.getRootAsFooter(read(mark - Integer.BYTES - length, length));
  }

  Schema schema() {
    return schema;
  }

  /** Null after the last. */
  @Nullable Located next() throws IOException {
    if (listed != null) {
      if (!listed.hasNext()) {
        return null;
      }
      position = listed.nextLong();
      return requireNonNull(message());
    }
    if (position == file.size()) {
      lacksEnd = true;
      return null;
    }
    Located next = message();
    if (next == null && position < file.size()) {
      throw new InvalidArgumentException(
          "more follows the end of its stream; keep each stream in a file of its own");
    }
    return next;
  }

  /** Whether a stream has stopped between two messages. The format allows that. */
  boolean lacksEnd() {
    return lacksEnd;
  }

  private @Nullable Located message() throws IOException {
    int length = nextInt();
    // Before Arrow 0.15 there was only the length.
    if (length == CONTINUATION) {
      length = nextInt();
    }
    if (length == 0) {
      return null;
    }
    Message message = Message.getRootAsMessage(read(position, length));
    long body = position + length;
    if (message.bodyLength() < 0 || message.bodyLength() > file.size() - body) {
      throw cutShort();
    }
    position = body + message.bodyLength();
    return new Located(message, body);
  }

  private int nextInt() throws IOException {
    position += Integer.BYTES;
    return read(position - Integer.BYTES, Integer.BYTES).getInt();
  }

  ByteBuffer read(long start, long length) throws IOException {
    if (length > file.size() - start) {
      throw cutShort();
    }
    ByteBuffer bytes = ByteBuffer.allocate(memory.take(length)).order(LITTLE_ENDIAN);
    while (bytes.hasRemaining()) {
      if (file.read(bytes, start + bytes.position()) < 0) {
        throw cutShort();
      }
    }
    return bytes.flip();
  }

  private static InvalidArgumentException cutShort() {
    return new InvalidArgumentException("it is cut short, or damaged");
  }
}
