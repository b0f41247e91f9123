package dev.tarn.formats.parquet;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/**
 * Reckons the memory that reading a Parquet file takes, without unpacking it. A reader holds one
 * row group as it is stored, and each column's dictionary and one of its pages unpacked. It goes by
 * the pages' own headers, so the footer's sizes are no guide.
 */
public final class ReadingMemory {
  /** A page may be one value, which is copied on its way into a row and on into a table. */
  private static final int COPIES = 6;

  /** A page of a list's elements may be one row's, and each becomes an object. */
  private static final int ELEMENT_BYTES = 32;

  private ReadingMemory() {}

  /** The bytes at the worst moment. */
  public static long of(Path path) throws IOException {
    ParquetMetadata footer = Footers.of(ParquetFile.local(path));
    long most = 0;
    try (FileChannel file = FileChannel.open(path)) {
      for (BlockMetaData group : footer.getBlocks()) {
        long held = group.getCompressedSize();
        long largest = 0;
        for (ColumnChunkMetaData column : group.getColumns()) {
          Pages pages = pagesOf(file, column, column.getValueCount() > group.getRowCount());
          held += pages.dictionary() + pages.largest();
          largest = Math.max(largest, Math.max(pages.dictionary(), pages.largest()));
        }
        most = Math.max(most, held + COPIES * largest);
      }
    }
    return most;
  }

  private record Pages(long dictionary, long largest) {}

  private static Pages pagesOf(FileChannel file, ColumnChunkMetaData column, boolean repeated)
      throws IOException {
    InputStream in =
        new BufferedInputStream(Channels.newInputStream(file.position(column.getStartingPos())));
    long dictionary = 0;
    long largest = 0;
    for (long seen = 0; seen < column.getValueCount(); ) {
      PageHeader page = Util.readPageHeader(in);
      long values = valuesIn(page);
      long bytes = page.getUncompressed_page_size();
      if (page.isSetDictionary_page_header()) {
        dictionary = Math.max(dictionary, bytes);
      } else {
        largest =
            Math.max(largest, Math.max(bytes, repeated ? values * ELEMENT_BYTES / COPIES : 0));
      }
      seen += values;
      in.skipNBytes(page.getCompressed_page_size());
    }
    return new Pages(dictionary, largest);
  }

  private static int valuesIn(PageHeader page) {
    if (page.isSetData_page_header_v2()) {
      return page.getData_page_header_v2().getNum_values();
    }
    return page.isSetData_page_header() ? page.getData_page_header().getNum_values() : 0;
  }
}
