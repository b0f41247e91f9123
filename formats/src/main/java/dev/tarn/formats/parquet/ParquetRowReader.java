package dev.tarn.formats.parquet;

import dev.tarn.api.error.UnsupportedException;
import dev.tarn.api.rows.Row;
import dev.tarn.api.type.Column;
import dev.tarn.formats.rows.RowSource;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a Parquet file's rows in order, with one row group in memory. A column that the file lacks
 * reads as null, one that it stores in a narrower type is widened, and others in it are not read.
 */
public final class ParquetRowReader implements RowSource {
  /** How a column is found among a file's fields, at any depth. */
  public enum Match {
    /** By its name, ignoring case if no field has it exactly. */
    BY_NAME,
    /** By its id, or by its name where the fields have no ids. */
    BY_ID
  }

  private final ParquetFileReader file;
  private final MessageColumnIO layout;
  private final Materializer materializer;
  private @Nullable RecordReader<Row> rowGroup;
  private long leftInGroup;

  private ParquetRowReader(ParquetFileReader file, List<Column> columns, Match match) {
    requireKnownCodecs(file);
    MessageType schema =
        new NestedDecoders(match).needed(columns, file.getFileMetaData().getSchema());
    file.setRequestedSchema(schema);
    this.file = file;
    this.layout = new ColumnIOFactory(file.getFileMetaData().getCreatedBy()).getColumnIO(schema);
    this.materializer = new Materializer(columns, schema, match);
  }

  public static ParquetRowReader open(ParquetFile path, List<Column> columns, Match match)
      throws IOException {
    ParquetFileReader file = openFile(path);
    try {
      return new ParquetRowReader(file, columns, match);
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  /** Parquet itself would only name a class that it misses. */
  private static void requireKnownCodecs(ParquetFileReader file) {
    file.getRowGroups().stream()
        .flatMap(group -> group.getColumns().stream())
        .map(ColumnChunkMetaData::getCodec)
        .filter(codec -> codec == CompressionCodecName.BROTLI || codec == CompressionCodecName.LZO)
        .findFirst()
        .ifPresent(
            codec -> {
              throw new UnsupportedException(
                  "Tarn cannot unpack %s; write the file with Snappy, Zstandard or gzip"
                      .formatted(codec));
            });
  }

  static ParquetFileReader openFile(ParquetFile path) throws IOException {
    return ParquetFileReader.open(
        path,
        ParquetReadOptions.builder(ParquetSettings.CONFIGURATION)
            .usePageChecksumVerification(true)
            .build());
  }

  @Override
  public @Nullable Row read() throws IOException {
    while (rowGroup == null || leftInGroup == 0) {
      rowGroup = null;
      PageReadStore pages = file.readNextRowGroup();
      if (pages == null) {
        return null;
      }
      rowGroup = layout.getRecordReader(pages, materializer);
      leftInGroup = pages.getRowCount();
    }
    leftInGroup--;
    return rowGroup.read();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private static final class Materializer extends RecordMaterializer<Row> {
    private final GroupConverter root;
    private Row current = Row.of();

    Materializer(List<Column> columns, MessageType schema, Match match) {
      this.root = new NestedDecoders(match).struct(columns, schema, row -> current = (Row) row);
    }

    @Override
    public Row getCurrentRecord() {
      return current;
    }

    @Override
    public GroupConverter getRootConverter() {
      return root;
    }
  }
}
