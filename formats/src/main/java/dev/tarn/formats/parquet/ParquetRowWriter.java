package dev.tarn.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.values.RowCheck;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Writes rows to a new Parquet file. */
public final class ParquetRowWriter implements Closeable {
  private static final int MAX_PAGE_BYTES = 1 << 20;
  private static final int MIN_PAGE_BYTES = 1 << 12;

  /**
   * Parquet drops a column's statistics altogether if its bounds take 4 KiB, and delta-rs 1.5 then
   * takes it to have no nulls.
   */
  private static final int MAX_BOUND_BYTES = 2000;

  private final ParquetWriter<Row> writer;

  /**
   * Creates the file. A column that has an id is stored with it.
   *
   * @param rowGroupBytes about how much is held in memory before it is written out
   */
  public ParquetRowWriter(
      OutputFile file,
      List<Column> columns,
      CompressionCodecName codec,
      int zstdLevel,
      long rowGroupBytes)
      throws IOException {
    this(
        builder(file, columns, rowGroupBytes)
            .withCompressionCodec(codec)
            .withConf(ParquetSettings.withZstdLevel(zstdLevel)));
  }

  private ParquetRowWriter(Builder builder) throws IOException {
    this.writer = builder.build();
  }

  /** Creates a file that is read only once, so that dictionaries and statistics would not pay. */
  public static ParquetRowWriter temporary(Path file, List<Column> columns, long rowGroupBytes)
      throws IOException {
    return new ParquetRowWriter(
        builder(new LocalOutputFile(file), columns, rowGroupBytes)
            .withCompressionCodec(CompressionCodecName.SNAPPY)
            .withDictionaryEncoding(false)
            .withStatisticsEnabled(false)
            .withSizeStatisticsEnabled(false));
  }

  /** The same, for a file that is the only one open. */
  public static ParquetRowWriter temporary(Path file, List<Column> columns) throws IOException {
    return temporary(file, columns, 8L * MAX_PAGE_BYTES);
  }

  private static Builder builder(OutputFile file, List<Column> columns, long rowGroupBytes) {
    int pageBytes = pageBytes(rowGroupBytes, columns.size());
    return new Builder(file, FieldEncoder.of(columns))
        .withConf(ParquetSettings.CONFIGURATION)
        .withRowGroupSize(rowGroupBytes)
        .withPageSize(pageBytes)
        .withStatisticsTruncateLength(MAX_BOUND_BYTES)
        .withDictionaryPageSize(pageBytes)
        // The default first looks at the size after 100 rows, however large they are.
        .withMinRowCountForPageSizeCheck(2);
  }

  /** Every column holds a page and a dictionary, and the dictionary costs a few times its size. */
  private static int pageBytes(long rowGroupBytes, int columns) {
    return (int) Math.max(MIN_PAGE_BYTES, Math.min(MAX_PAGE_BYTES, rowGroupBytes / (4L * columns)));
  }

  /** Writes a row that has passed a {@link RowCheck}. */
  public void write(Row row) throws IOException {
    writer.write(row);
  }

  /** The footer, once the file is closed. */
  public ParquetMetadata footer() {
    return writer.getFooter();
  }

  /** The bytes written so far, with those still in memory. */
  public long size() {
    return writer.getDataSize();
  }

  @Override
  public void close() throws IOException {
    writer.close();
  }

  private static final class Builder extends ParquetWriter.Builder<Row, Builder> {
    private final List<FieldEncoder> fields;

    Builder(OutputFile file, List<FieldEncoder> fields) {
      super(file);
      this.fields = fields;
    }

    @Override
    protected Builder self() {
      return this;
    }

    @Override
    protected WriteSupport<Row> getWriteSupport(Configuration configuration) {
      return new RowSupport(fields);
    }
  }

  private static final class RowSupport extends WriteSupport<Row> {
    private final List<FieldEncoder> fields;
    private @Nullable RecordConsumer rowGroup;

    RowSupport(List<FieldEncoder> fields) {
      this.fields = fields;
    }

    @Override
    public WriteContext init(Configuration configuration) {
      return new WriteContext(new MessageType("table", FieldEncoder.storedTypes(fields)), Map.of());
    }

    @Override
    public void prepareForWrite(RecordConsumer rowGroup) {
      this.rowGroup = rowGroup;
    }

    @Override
    public void write(Row row) {
      RecordConsumer out = requireNonNull(rowGroup);
      out.startMessage();
      FieldEncoder.writeFields(fields, out, row);
      out.endMessage();
    }
  }
}
