package dev.tarn.formats.arrow;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.CompressionType;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/** Hands out the parts of one batch, unpacked, in the order in which its fields use them. */
final class BatchBuffers {
  /** In the place of a buffer's unpacked length. */
  private static final long NOT_PACKED = -1;

  private final ArrowMessages file;
  private final long body;
  private final RecordBatch batch;
  private final MemoryBudget memory;
  private int nodes;
  private int buffers;
  private int counts;

  BatchBuffers(ArrowMessages file, long body, RecordBatch batch, MemoryBudget memory) {
    this.file = file;
    this.body = body;
    this.batch = batch;
    this.memory = memory;
  }

  FieldNode node() {
    return batch.nodes(Objects.checkIndex(nodes++, batch.nodesLength()));
  }

  /** How many buffers hold the long values of the next field of views. */
  long viewBuffers() {
    return batch.variadicBufferCounts(
        Objects.checkIndex(counts++, batch.variadicBufferCountsLength()));
  }

  ByteBuffer buffer() throws IOException {
    Buffer place = batch.buffers(Objects.checkIndex(buffers++, batch.buffersLength()));
    ByteBuffer stored = file.read(body + place.offset(), place.length());
    if (batch.compression() == null || !stored.hasRemaining()) {
      return stored;
    }
    long length = stored.getLong();
    if (length == NOT_PACKED) {
      return stored.slice().order(LITTLE_ENDIAN);
    }
    byte[] bytes = new byte[memory.take(length)];
    InputStream packed =
        new ByteArrayInputStream(
            stored.array(), stored.arrayOffset() + Long.BYTES, stored.remaining());
    try (InputStream in =
        batch.compression().codec() == CompressionType.ZSTD
            ? new ZstdInputStreamNoFinalizer(packed)
            // The faster lz4-java cannot read linked blocks, which are what pyarrow writes.
            : new FramedLZ4CompressorInputStream(packed)) {
      // Reading on to the end has the checksum compared, if there is one.
      if (in.readNBytes(bytes, 0, bytes.length) < bytes.length || in.read() >= 0) {
        throw new IOException("a buffer has not the length that it declares");
      }
    } catch (IOException e) {
      throw new IllegalArgumentException(e);
    }
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }
}
