package dev.tarn.formats.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tarn.api.error.UnsupportedException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Pattern;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.SeekableInputStream;

/** What Parquet files say of themselves, with the allowances that Arrow's reader makes. */
public final class Footers {
  /** The footer's length, and a mark. */
  private static final int TAIL_BYTES = 8;

  /** Before version 1.2.9 it left a dictionary's header out of the size of a column. */
  private static final Pattern EARLY_WRITER =
      Pattern.compile("parquet-mr(?: version 1\\.(?:[01]\\.\\d+|2\\.[0-8])\\b.*)?");

  private static final int MAX_DICTIONARY_HEADER_BYTES = 100;

  /** A footer is held whole, and a file may claim any length for it. */
  private static final int MAX_BYTES = 100 << 20;

  private Footers() {}

  /** Reads a file's schema and statistics, and none of its rows. */
  public static ParquetMetadata of(ParquetFile path) throws IOException {
    try (SeekableInputStream in = path.newStream()) {
      return read(in, path.getLength());
    }
  }

  static ParquetMetadata read(SeekableInputStream in, long length) throws IOException {
    if (length < TAIL_BYTES) {
      throw notParquet();
    }
    byte[] tail = bytes(in, length - TAIL_BYTES, TAIL_BYTES);
    String mark = new String(tail, Integer.BYTES, Integer.BYTES, US_ASCII);
    int size = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    long start = length - TAIL_BYTES - size;
    if (mark.equals("PARE")) {
      throw encrypted();
    }
    if (!mark.equals("PAR1") || size < 0 || start < 0) {
      throw notParquet();
    }
    if (size > MAX_BYTES) {
      throw new IOException("its footer is larger than 100 MiB; split the file");
    }
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(bytes(in, start, size)));
    forgetUnknownTypes(footer);
    if (EARLY_WRITER.matcher(String.valueOf(footer.getCreated_by())).matches()) {
      padColumns(footer, start);
    }
    return new ParquetMetadataConverter().fromParquetMetadata(footer);
  }

  static UnsupportedException encrypted() {
    return new UnsupportedException(
        "Tarn cannot read encrypted Parquet; write the file without encryption");
  }

  /** A field whose meaning is newer than the library is read as it is stored. */
  private static void forgetUnknownTypes(FileMetaData footer) {
    footer.getSchema().stream()
        .filter(field -> field.isSetLogicalType() && !field.getLogicalType().isSet())
        .forEach(SchemaElement::unsetLogicalType);
  }

  private static void padColumns(FileMetaData footer, long end) {
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        ColumnMetaData column = chunk.getMeta_data();
        long size = column.getTotal_compressed_size();
        long room = Math.max(0, end - column.getData_page_offset() - size);
        column.setTotal_compressed_size(size + Math.min(room, MAX_DICTIONARY_HEADER_BYTES));
      }
    }
  }

  private static byte[] bytes(SeekableInputStream in, long position, int count) throws IOException {
    byte[] bytes = new byte[count];
    in.seek(position);
    in.readFully(bytes);
    return bytes;
  }

  private static IOException notParquet() {
    return new EOFException("it is not a Parquet file, or was cut short");
  }
}
