package dev.tarn.formats.parquet;

import dev.tarn.api.error.UnsupportedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopCodecs;
import org.brotli.dec.BrotliInputStream;

/** Parquet's own codecs, and those that only its other implementations have. */
final class ReadingCodecs implements CompressionCodecFactory {
  private final CompressionCodecFactory own =
      HadoopCodecs.newFactory(ParquetSettings.CONFIGURATION, 0);

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return switch (codec) {
      case UNCOMPRESSED, SNAPPY, GZIP, ZSTD, LZ4_RAW -> own.getDecompressor(codec);
      case LZ4 -> (Decompressor) this::lz4;
      case BROTLI -> (Decompressor) ReadingCodecs::brotli;
      case LZO ->
          throw new UnsupportedException(
              "Tarn cannot unpack LZO; write the file with Snappy, Zstandard or gzip");
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return own.getCompressor(codec);
  }

  @Override
  public void release() {
    own.release();
  }

  /**
   * Hadoop puts a block's size before it, and older Arrow did not. A bare block starts with a count
   * of literals in its highest bits, and so with no number that could be a size.
   */
  private BytesInput lz4(BytesInput packed, int size) throws IOException {
    byte[] bytes = packed.toInputStream().readAllBytes();
    boolean framed =
        bytes.length >= Integer.BYTES
            && Integer.compareUnsigned(ByteBuffer.wrap(bytes).getInt(), size) <= 0;
    return own.getDecompressor(framed ? CompressionCodecName.LZ4 : CompressionCodecName.LZ4_RAW)
        .decompress(BytesInput.from(bytes), size);
  }

  private static BytesInput brotli(BytesInput packed, int size) throws IOException {
    try (InputStream in = new BrotliInputStream(packed.toInputStream())) {
      byte[] page = new byte[size];
      if (in.readNBytes(page, 0, size) < size) {
        throw new IOException("a page is shorter than its header says");
      }
      return BytesInput.from(page);
    }
  }

  /** One that holds nothing between pages. */
  private interface Decompressor extends BytesInputDecompressor {
    @Override
    default void decompress(ByteBuffer packed, int packedSize, ByteBuffer page, int size)
        throws IOException {
      BytesInput bytes = BytesInput.from(packed.slice(packed.position(), packedSize));
      page.put(decompress(bytes, size).toInputStream().readAllBytes());
    }

    @Override
    default void release() {}
  }
}
