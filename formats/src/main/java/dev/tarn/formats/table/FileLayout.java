package dev.tarn.formats.table;

import dev.tarn.api.table.Layout;
import dev.tarn.api.type.Column;
import dev.tarn.api.type.Expression;
import dev.tarn.storage.Location;
import java.util.List;
import java.util.Locale;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * How a table's new Parquet files have to look.
 *
 * @param folder what they go in or below
 * @param stored the table's columns, under the names and ids that files know them by
 * @param positions those of the columns that a file holds, in its order
 * @param partitioning as in {@link Layout#partitioning}
 * @param order that of the rows in each file, as in {@link Layout#sortOrders}
 * @param zstdLevel how hard that codec tries, if it is Zstandard
 * @param fileBytes the size at which a file is ended and another begun
 */
public record FileLayout(
    Location folder,
    List<Column> stored,
    List<Integer> positions,
    List<Expression> partitioning,
    List<Layout.SortOrder> order,
    CompressionCodecName codec,
    int zstdLevel,
    long fileBytes) {
  /** For a table that names no size. */
  public static final long USUAL_FILE_BYTES = 128L << 20;

  /**
   * For a table that names no level. Higher ones take much longer, and make Parquet little smaller.
   */
  public static final int USUAL_ZSTD_LEVEL = 1;

  /** The columns of a file. */
  public List<Column> inFile() {
    return positions.stream().map(stored::get).toList();
  }

  /** Whether rows of about this size go in one file, so that no small one is left over. */
  public static boolean fitsOneFile(long bytes, long fileBytes) {
    return bytes <= 2 * fileBytes;
  }

  /** The codec that a table's property names. One that not all readers know gives way to Snappy. */
  public static CompressionCodecName codec(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "none", "uncompressed" -> CompressionCodecName.UNCOMPRESSED;
      case "gzip" -> CompressionCodecName.GZIP;
      case "lz4", "lz4_raw" -> CompressionCodecName.LZ4_RAW;
      case "zstd" -> CompressionCodecName.ZSTD;
      default -> CompressionCodecName.SNAPPY;
    };
  }
}
