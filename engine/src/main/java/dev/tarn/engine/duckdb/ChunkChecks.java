package dev.tarn.engine.duckdb;

import dev.tarn.formats.parquet.ParquetFile;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;

/** Looks in a Parquet file's column chunks for the damage that DuckDB would read past. */
final class ChunkChecks {
  private static final int BUFFER_SIZE = 64 * 1024;

  private ChunkChecks() {}

  static void require(ParquetFile file, List<ColumnChunkMetaData> chunks)
      throws Declined, IOException {
    for (ColumnChunkMetaData chunk : chunks) {
      requireSoundStatistics(chunk);
    }
    byte[] buffer = new byte[BUFFER_SIZE];
    try (SeekableInputStream in = file.newStream()) {
      for (ColumnChunkMetaData chunk : chunks) {
        in.seek(chunk.getStartingPos());
        if (!verifyPages(new BufferedInputStream(in), chunk, buffer)) {
          // A writer gives checksums to all pages or to none.
          return;
        }
      }
    }
  }

  private static void requireSoundStatistics(ColumnChunkMetaData chunk) throws Declined {
    Statistics<?> statistics = chunk.getStatistics();
    if (statistics == null || !statistics.hasNonNullValue()) {
      return;
    }
    // DuckDB would believe the count, and not read the values.
    if (statistics.getNumNulls() >= chunk.getValueCount()) {
      throw new Declined(chunk.getPath() + " has values, though its statistics say all are null");
    }
    LogicalTypeAnnotation type = chunk.getPrimitiveType().getLogicalTypeAnnotation();
    if (!fits(statistics.genericGetMin(), type) || !fits(statistics.genericGetMax(), type)) {
      throw new Declined(chunk.getPath() + " has a value that is out of range");
    }
  }

  /** DuckDB would wrap such a value round, or pass it on to a table that cannot hold it. */
  private static boolean fits(Object stored, LogicalTypeAnnotation type) {
    if (type instanceof DecimalLogicalTypeAnnotation decimal) {
      BigInteger digits =
          stored instanceof Binary bytes
              ? new BigInteger(bytes.getBytes())
              : BigInteger.valueOf(((Number) stored).longValue());
      return digits.abs().compareTo(BigInteger.TEN.pow(decimal.getPrecision())) < 0;
    }
    if (!(stored instanceof Number number)) {
      return true;
    }
    long value = number.longValue();
    if (type instanceof IntLogicalTypeAnnotation integer && integer.getBitWidth() < Integer.SIZE) {
      return integer.isSigned()
          ? BigInteger.valueOf(value).bitLength() < integer.getBitWidth()
          : value >> integer.getBitWidth() == 0;
    }
    if (type instanceof TimeLogicalTypeAnnotation time) {
      return value >= 0 && value < Duration.ofDays(1).dividedBy(length(time.getUnit()));
    }
    if (type instanceof TimestampLogicalTypeAnnotation time && time.getUnit() == TimeUnit.MILLIS) {
      return value >= Long.MIN_VALUE / 1000 && value <= Long.MAX_VALUE / 1000;
    }
    return true;
  }

  private static Duration length(TimeUnit unit) {
    return switch (unit) {
      case MILLIS -> Duration.ofMillis(1);
      case MICROS -> Duration.ofNanos(1000);
      case NANOS -> Duration.ofNanos(1);
    };
  }

  /** Says whether the pages have checksums, and declines if one is wrong. */
  private static boolean verifyPages(InputStream in, ColumnChunkMetaData chunk, byte[] buffer)
      throws Declined, IOException {
    for (long values = 0; values < chunk.getValueCount(); ) {
      PageHeader page = Util.readPageHeader(in);
      if (!page.isSetCrc()) {
        return false;
      }
      if (checksum(in, page.getCompressed_page_size(), buffer) != page.getCrc()) {
        throw new Declined(chunk.getPath() + " has a page that does not match its checksum");
      }
      values += values(page);
    }
    return true;
  }

  private static int values(PageHeader page) {
    if (page.isSetData_page_header_v2()) {
      return page.getData_page_header_v2().getNum_values();
    }
    return page.isSetData_page_header() ? page.getData_page_header().getNum_values() : 0;
  }

  private static int checksum(InputStream in, int length, byte[] buffer) throws IOException {
    CRC32 sum = new CRC32();
    for (int left = length; left > 0; ) {
      int count = in.read(buffer, 0, Math.min(left, buffer.length));
      if (count < 0) {
        throw new EOFException("a page is cut short");
      }
      sum.update(buffer, 0, count);
      left -= count;
    }
    return (int) sum.getValue();
  }
}
