package dev.tarn.formats.parquet;

import java.io.IOException;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;

/** What Parquet files say of themselves. */
public final class Footers {
  private Footers() {}

  /** Reads a file's schema and statistics, and none of its rows. */
  public static ParquetMetadata of(ParquetFile path) throws IOException {
    try (ParquetFileReader file = ParquetRowReader.openFile(path)) {
      return file.getFooter();
    }
  }
}
